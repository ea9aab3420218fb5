package io.castlift.imports.staging;

import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.CountedWarning;
import io.castlift.source.ImportException;
import io.castlift.source.ShowFields;
import io.castlift.source.WarningCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state accumulated from the pages read so far, except their records. It commits with each page, so that any node
 * can resume the read.
 *
 * @param source the name of the source that recognised the first page
 * @param live whether the URL keeps serving new episodes
 * @param nextUrl includes credentials; null if there is no next page
 * @param nextIsGuess whether no link references the next page, so that it may not exist
 * @param seen the hashes of the pages' URLs and contents, for loop detection
 * @param unreadableShowFields the keys of the show's fields whose values could not be parsed
 * @param channelTags the keys of the first page's channel tags that have a value
 * @param conditions the headers for a conditional request of the first page
 * @param firstFetch null for an upload
 */
public record ReadCheckpoint(
        @Nullable String source,
        boolean live,
        int pages,
        int records,
        long bytes,
        @Nullable String nextUrl,
        boolean nextIsGuess,
        Set<Long> seen,
        ShowFields show,
        Set<String> unreadableShowFields,
        Set<String> channelTags,
        List<CountedWarning> warnings,
        Map<String, String> conditions,
        @Nullable FirstFetch firstFetch) {

    /**
     * The metadata of the first page's fetch. Its URLs include credentials.
     *
     * @param movedTo the permanent redirect targets of {@code requested}
     * @param checksum the checksum of its bytes without the build time, or null for a 304 Not Modified response
     */
    public record FirstFetch(
            String requested,
            List<String> movedTo,
            String answeredBy,
            @Nullable Long checksum) {
        public HttpUrl parseFinalUrl() {
            return HttpUrl.parse(answeredBy).orElseThrow();
        }
    }

    public static final ReadCheckpoint INITIAL = createInitial(Map.of(), null);

    /**
     * Creates an initial checkpoint with which the first page is skipped if it is unchanged according to
     * {@code conditionalHeaders} and {@code fetch}.
     */
    public static ReadCheckpoint createInitial(Map<String, String> conditionalHeaders, @Nullable FirstFetch fetch) {
        return new ReadCheckpoint(
                null,
                false,
                0,
                0,
                0,
                null,
                false,
                Set.of(),
                ShowFields.EMPTY,
                Set.of(),
                Set.of(),
                List.of(),
                conditionalHeaders,
                fetch);
    }

    /** Returns whether the feed was unchanged, and therefore not parsed. Valid only after the read has ended. */
    public boolean wasFeedUnchanged() {
        return pages == 0;
    }

    Optional<HttpUrl> findNextPageUrl() {
        return HttpUrl.parse(nextUrl);
    }

    ReadCheckpoint withoutNextPage() {
        return withoutNextPage(warnings);
    }

    private ReadCheckpoint withoutNextPage(List<CountedWarning> newWarnings) {
        return new ReadCheckpoint(
                source,
                live,
                pages,
                records,
                bytes,
                null,
                false,
                seen,
                show,
                unreadableShowFields,
                channelTags,
                newWarnings,
                conditions,
                firstFetch);
    }

    ReadCheckpoint withEarlyEnd(WarningCode code, String detail) {
        return withoutNextPage(new CountedWarning(code, 1, detail).mergeInto(warnings));
    }

    /** The web UI shows a stored warning unchanged, so it gets the text without API keys. */
    ReadCheckpoint withPartialWarning(ImportException cause) {
        return withEarlyEnd(WarningCode.PARTIAL, cause.toMessage().toDisplayText());
    }

    public ChannelSnapshot toChannelSnapshot() {
        return new ChannelSnapshot(show, channelTags);
    }

    /** Returns the detail of the warning with {@code code}, if there is one. */
    public Optional<String> findWarningDetail(WarningCode code) {
        return warnings.stream()
                .filter(warning -> warning.code() == code)
                .map(CountedWarning::detail)
                .findFirst();
    }

    /** Returns whether every page was read completely. */
    public boolean wasReadCompletely() {
        return findWarningDetail(WarningCode.PARTIAL).isEmpty()
                && findWarningDetail(WarningCode.MORE_PAGES).isEmpty();
    }
}
