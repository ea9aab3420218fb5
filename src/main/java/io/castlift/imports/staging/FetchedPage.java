package io.castlift.imports.staging;

import io.castlift.source.Document;
import io.castlift.source.ImportException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One page spooled to local disk, so that parsing it is independent of the host's transfer rate.
 *
 * @param fetch the metadata of its fetch, or null if it was uploaded
 * @param conditionalHeaders the headers for a conditional request of the same page
 * @param transferError why it is truncated, if the transfer failed and the caller accepts partial content
 */
record FetchedPage(
        Document document,
        ReadCheckpoint.@Nullable FirstFetch fetch,
        Map<String, String> conditionalHeaders,
        @Nullable ImportException transferError) {
    static FetchedPage of(Document uploadedDocument) {
        return new FetchedPage(uploadedDocument, null, Map.of(), null);
    }

    /**
     * Returns whether this is the first page, and the response was 304 Not Modified or has the same checksum as in
     * {@code checkpoint}.
     */
    boolean isUnchangedSince(ReadCheckpoint checkpoint) {
        ReadCheckpoint.FirstFetch previousFetch = checkpoint.firstFetch();
        return checkpoint.pages() == 0
                && fetch != null
                && previousFetch != null
                && (fetch.checksum() == null || fetch.checksum().equals(previousFetch.checksum()));
    }
}
