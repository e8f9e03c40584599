-- "procgate migrate" applies each file once, so put a change in a new file.

CREATE SCHEMA app;

CREATE TABLE app.notes (
    note_id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    body varchar(500) NOT NULL,
    written_at timestamptz NOT NULL DEFAULT now()
);

INSERT INTO app.notes (body) VALUES ('Each function in sql/ can be a tool.');

-- SECURITY DEFINER runs each with its owner's rights, so a deployed login needs no right on the table.

CREATE FUNCTION app.list_notes(containing text DEFAULT '') RETURNS SETOF app.notes
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM app.notes WHERE strpos(lower(body), lower(containing)) > 0 ORDER BY note_id DESC
$$;

CREATE FUNCTION app.add_note(body text) RETURNS SETOF app.notes
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO app.notes (body) VALUES (add_note.body) RETURNING *
$$;

CREATE PROCEDURE app.delete_note(note_id int)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    DELETE FROM app.notes n WHERE n.note_id = delete_note.note_id;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'There is no note %.', note_id;
    END IF;
END $$;
COMMENT ON PROCEDURE app.delete_note IS 'Deletes one note for good.';
