import { Alert, Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Edit } from '../../saving.ts';
import { ask, catchUp, useAnswer } from '../api.ts';
import { Diff } from './code.tsx';
import { Failure, Waiting } from './states.tsx';

interface Props {
  /** Undefined while it is closed. */
  edit: Edit | undefined;
  onClose: () => void;
  onSaved: () => void;
}

/** Whether the dialog is open, by a button or by Ctrl+S. */
export function useReview(isChanged: boolean): { isOpen: boolean; open: () => void; close: () => void } {
  const [isOpen, setOpen] = useState(false);
  if (isOpen && !isChanged) setOpen(false);
  const open = (): void => {
    // An input may hold text that it adds to the draft only as it loses the focus.
    const focused = document.activeElement as HTMLElement | null;
    focused?.blur();
    focused?.focus();
    setOpen(true);
  };
  useHotkeys([['mod+S', open]], []);
  return { isOpen, open, close: () => setOpen(false) };
}

function Review({ edit, onClose, onSaved }: Props & { edit: Edit }): ReactNode {
  // Asked once, so that what is saved is what was read.
  const plan = useAnswer('plan', edit, { staleTime: 'static', gcTime: 0 });
  const save = useMutation({
    mutationFn: (revision: string) => ask('save', { edit, revision }),
    async onSuccess() {
      onSaved();
      onClose();
      await catchUp();
    },
  });
  const error = save.error ?? plan.error;
  const reviewAgain = (): void => {
    save.reset();
    void plan.refetch();
  };
  return (
    <Stack gap="sm">
      {plan.isFetching ? (
        <Waiting>Working out the change…</Waiting>
      ) : error ? (
        <Failure title="Not saved" error={error}>
          {save.error && (
            <Button variant="default" size="xs" onClick={reviewAgain}>
              Review again
            </Button>
          )}
        </Failure>
      ) : (
        <>
          <div className="card">
            <div
              className="scrolls"
              style={{ flex: 'none', maxHeight: '50dvh' }}
              tabIndex={0}
              role="group"
              aria-label="The change"
            >
              {plan.data!.diff.length > 0 ? (
                <Diff lines={plan.data!.diff} />
              ) : (
                <Text p="md" size="sm">
                  The file says this already.
                </Text>
              )}
            </div>
          </div>
          {plan.data!.remarks.map((remark) => (
            <Alert key={remark} color="yellow" py="xs">
              {remark}
            </Alert>
          ))}
        </>
      )}
      <Group justify="flex-end" gap="sm">
        <Button variant="default" onClick={onClose}>
          Keep editing
        </Button>
        <Button
          disabled={Boolean(error) || plan.isFetching}
          loading={save.isPending}
          onClick={() => save.mutate(plan.data!.revision)}
        >
          Save
        </Button>
      </Group>
    </Stack>
  );
}

export function SaveDialog({ edit, ...events }: Props): ReactNode {
  return (
    <Modal
      opened={edit !== undefined}
      onClose={events.onClose}
      size="xl"
      attributes={{ header: { role: 'none' } }}
      title={
        <Text span fw={600}>
          Save to procgate.yaml
        </Text>
      }
      closeButtonProps={{ 'aria-label': 'Close' }}
      transitionProps={{ duration: 0 }}
    >
      {edit && <Review edit={edit} {...events} />}
    </Modal>
  );
}
