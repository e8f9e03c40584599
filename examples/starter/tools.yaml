providers: [providers/notes.ts]

# Types and defaults come from the database and the providers. This file adds what they cannot know.
tools:
  list_notes:
    procedure: app.list_notes
    enabled: true
    description: Lists the notes, newest first.
    effect: read
    parameters:
      containing: { description: List only the notes that hold this text. }

  add_note:
    procedure: app.add_note
    enabled: true
    description: Saves a note, and returns it with its number.
    effect: write
    parameters:
      body: { description: The text of the note., minLength: 1, maxLength: 500 }

  count_words:
    method: Notes.countWords
    enabled: true
    effect: read
