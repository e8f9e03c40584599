import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
  fontFamilyMonospace: 'ui-monospace, "SF Mono", "Cascadia Code", Consolas, "DejaVu Sans Mono", monospace',
  headings: { fontWeight: '600', sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '0.9375rem' } } },
  components: {
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600 } },
    Switch: { defaultProps: { withThumbIndicator: false } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'description', 'error'] } },
  },
});

/** Mantine's own are so deep that every note looks like an alarm. */
const DARK_TINTS = ['gray', 'indigo', 'teal', 'yellow', 'orange', 'red'].flatMap((colour) => [
  [`--mantine-color-${colour}-light`, `color-mix(in srgb, var(--mantine-color-${colour}-6) 16%, transparent)`],
  [`--mantine-color-${colour}-light-color`, `var(--mantine-color-${colour}-2)`],
]);

/** Some of Mantine's own have too little contrast to be read by everyone. */
export const colours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#5c636b',
    '--mantine-color-placeholder': '#6f767e',
    '--mantine-color-error': '#c92a2a',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-red-light-color': '#a51d1d',
    '--mantine-color-orange-light-color': '#9a3412',
    '--mantine-color-yellow-light-color': '#7a4a00',
    '--mantine-color-teal-light-color': '#05614a',
  },
  dark: {
    ...(Object.fromEntries(DARK_TINTS) as Record<string, string>),
    '--mantine-color-text': '#e4e5e7',
    '--mantine-color-dimmed': '#adb1b8',
    '--mantine-color-placeholder': '#9a9ea5',
    '--mantine-color-error': '#ffa8a8',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-anchor': '#a5b4fc',
  },
});
