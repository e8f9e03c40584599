import type { CallContext, DataProvider, Int4 } from 'procgate/provider';

interface WordCount {
  notes: Int4;
  words: Int4;
}

// Each public method can be a tool. Run "procgate scan" after a change to a signature.
export class Notes implements DataProvider {
  /**
   * Counts the notes, and the words in them.
   * @param containing Count only the notes that hold this text.
   */
  async countWords(containing = '', context: CallContext): Promise<WordCount> {
    const { rows } = await context.call('app.list_notes', { containing });
    const words = rows.flatMap((note) => note.body?.match(/\S+/g) ?? []);
    return { notes: rows.length, words: words.length };
  }
}
