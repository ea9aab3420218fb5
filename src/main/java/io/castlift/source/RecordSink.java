package io.castlift.source;

import io.castlift.http.url.HttpUrl;

/** Receives the records that a source reads. The show is not modified until the source has been read completely. */
public interface RecordSink {

    void add(SourceRecord record);

    /** Registers an image that episodes reference by {@code id}. It may be emitted before or after them. */
    void artwork(String id, String url);

    /** Provides values for the show's empty fields. */
    void describeShow(ShowFields show);

    /**
     * Reports that the source's value for the show field {@code key} is unparsable. A sync leaves that field unchanged.
     */
    default void unreadableShowField(String key) {}

    /**
     * Reports that the channel tag {@code key}, such as {@code itunes:image}, has a value. Podcast directories require
     * some tags.
     */
    default void channelTag(String key) {}

    /** Adds a document-level warning. {@code detail} may be empty. */
    void warn(WarningCode code, String detail);

    /** Reports that the document's next page is at {@code url}. */
    void nextPage(HttpUrl url);

    /** Reports that an undeclared next page may exist at {@code url}. Pagination ends if it has no new records. */
    default void possibleNextPage(HttpUrl url) {}

    /** Reports that the publisher restricts imports to the owner. */
    void locked();

    /**
     * Sets the {@code title} of the default series for episodes without one, for a source that groups episodes in
     * series.
     */
    void defaultSeries(String title);
}
