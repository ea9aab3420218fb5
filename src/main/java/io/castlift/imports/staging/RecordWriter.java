package io.castlift.imports.staging;

import io.castlift.source.SourceRecord;

/** Writes the records of one page. */
public interface RecordWriter extends AutoCloseable {
    /** Discards all records, for a dry run that only observes them. */
    RecordWriter NONE = new RecordWriter() {};

    default void add(SourceRecord record) {}

    default void addArtwork(String artworkId, String url) {}

    /** Blocks until every added record is written. */
    default void flush() {}

    @Override
    default void close() {}
}
