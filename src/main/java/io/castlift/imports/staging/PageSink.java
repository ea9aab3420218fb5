package io.castlift.imports.staging;

import io.castlift.database.StoredJson;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.CountedWarning;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.RecordSink;
import io.castlift.source.RecordWarning;
import io.castlift.source.ShowFields;
import io.castlift.source.Source;
import io.castlift.source.SourceLimits;
import io.castlift.source.SourceRecord;
import io.castlift.source.Tag;
import io.castlift.source.WarningCode;
import io.castlift.text.TextNormalizer;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Collects the metadata that a source emits for one page, and forwards its records to the writer. */
final class PageSink implements RecordSink {

    /**
     * Wraps an exception of the import engine while it propagates through the source's code, so that it is not
     * attributed to the source.
     */
    static final class RecordWriteException extends RuntimeException {

        final RuntimeException original;

        RecordWriteException(RuntimeException original) {
            this.original = original;
        }
    }

    private final Source source;
    private final ReadCheckpoint previousCheckpoint;
    private final PageReadContext context;

    private final RecordWriter writer;
    private final RecordKeyGenerator keyGenerator;
    private final FetchedPage page;
    private final ReadCheckpoint.@Nullable FirstFetch firstFetch;

    private final Set<String> unreadableShowFields;

    private final Set<String> channelTags;
    private final Set<WarningCode> episodeWarningCodes = EnumSet.noneOf(WarningCode.class);
    private List<CountedWarning> warnings;
    private ShowFields show;
    private int recordCount;
    private boolean probeOnly;
    private boolean nextPageUnlinked;

    /** Equal for two pages that list the same records. */
    private long pageHash;

    private @Nullable HttpUrl nextPageUrl;

    PageSink(
            Source source,
            FetchedPage page,
            ReadCheckpoint previousCheckpoint,
            PageReadContext context,
            RecordWriter writer) {
        this.source = source;
        this.previousCheckpoint = previousCheckpoint;
        this.context = context;

        this.writer = writer;
        this.keyGenerator = new RecordKeyGenerator(source.name());
        this.page = page;
        this.firstFetch = previousCheckpoint.pages() == 0 ? page.fetch() : previousCheckpoint.firstFetch();

        this.unreadableShowFields = new HashSet<>(previousCheckpoint.unreadableShowFields());
        this.channelTags = new HashSet<>(previousCheckpoint.channelTags());
        // An unlinked page is read only if it has new episodes, which disproves the warning MAYBE_CAPPED.
        this.warnings = previousCheckpoint.warnings().stream()
                .filter(warning -> !previousCheckpoint.nextIsGuess() || warning.code() != WarningCode.MAYBE_CAPPED)
                .toList();
        this.show = previousCheckpoint.show();
    }

    /** Creates a sink that forwards no record, and only determines whether the page {@link #hasNewRecords}. */
    static PageSink createProbe(
            Source source, FetchedPage page, ReadCheckpoint previousCheckpoint, PageReadContext context) {
        var sink = new PageSink(source, page, previousCheckpoint, context, RecordWriter.NONE);
        sink.probeOnly = true;
        return sink;
    }

    boolean hasNewRecords() {
        return recordCount > 0 && !previousCheckpoint.seen().contains(pageHash);
    }

    @Override
    public void add(SourceRecord sourceRecord) {
        SourceRecord record =
                sourceRecord instanceof SourceRecord.Episode episode ? markUndecodableFields(episode) : sourceRecord;
        SourceLimits.checkRecordCount(previousCheckpoint.records() + ++recordCount);

        if (record instanceof SourceRecord.Episode episode) {

            for (RecordWarning warning : episode.warnings()) {
                episodeWarningCodes.add(warning.code());
                recordWarning(warning.code(), warning.message());
            }
            // The keys alone would be equal on every page of a feed whose items share one GUID.
            pageHash += keyGenerator.generateEpisodeKey(episode)
                    + Objects.hash(episode.fields().title(), episode.fields().publishedAt());
        } else {
            pageHash += record.hashCode();
        }
        if (probeOnly) {
            return;
        }
        runWrappingExceptions(() -> {
            context.observeRecord(record);
            writer.add(record);
        });
    }

    private SourceRecord.Episode markUndecodableFields(SourceRecord.Episode episode) {
        if (!context.isSync()
                || episode.warnings().stream().noneMatch(warning -> warning.code() == WarningCode.UNDECODABLE_TEXT)) {
            return episode;
        }
        Set<String> unparsableKeys = new HashSet<>(episode.unreadable());
        addUndecodableKeys(episode.fields(), unparsableKeys);
        return episode.with(episode.fields(), unparsableKeys, episode.warnings());
    }

    /** Adds the key of each field that contains U+FFFD. Tags merge by name, so each tag name has its own key. */
    private static void addUndecodableKeys(Object fields, Set<String> keys) {
        BiConsumer<String, JsonNode> addIfUndecodable = (key, value) -> {
            if (value.toString().contains("\uFFFD")) {
                keys.add(key);
            }
        };
        JsonNode tree = StoredJson.toTree(fields);
        tree.forEachEntry(addIfUndecodable);
        tree.path("tags")
                .forEach(tag -> addIfUndecodable.accept(
                        "tags/" + StoredJson.read(tag, Tag.class).name(), tag));
    }

    @Override
    public void artwork(String id, String url) {
        runWrappingExceptions(() -> writer.addArtwork(id, url));
    }

    private static void runWrappingExceptions(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            throw new RecordWriteException(e);
        }
    }

    @Override
    public void describeShow(ShowFields fields) {
        show = show.withDefaults(fields);
        if (context.isSync()) {
            addUndecodableKeys(fields, unreadableShowFields);
        }
    }

    @Override
    public void unreadableShowField(String key) {
        unreadableShowFields.add(key);
    }

    @Override
    public void channelTag(String key) {
        if (previousCheckpoint.pages() == 0) {
            channelTags.add(key);
        }
    }

    @Override
    public void warn(WarningCode code, String detail) {
        // If individual episodes already have this warning, adding the document-level one would inflate their count.
        if (!episodeWarningCodes.contains(code)) {
            recordWarning(code, detail);
        }
    }

    private void recordWarning(WarningCode code, String detail) {
        warnings = new CountedWarning(code, 1, TextNormalizer.truncateText(detail, 500)).mergeInto(warnings);
    }

    @Override
    public void nextPage(HttpUrl url) {
        nextPageUrl = url;
    }

    @Override
    public void possibleNextPage(HttpUrl url) {
        if (context.requestsUnlinkedPages()) {
            nextPageUrl = url;
            nextPageUnlinked = true;
        }
    }

    @Override
    public void locked() {
        if (context.options().ownerConfirmed()) {
            return;
        }
        if (!context.isDryRun()) {
            throw ErrorCode.FEED_LOCKED.toException("source.feed_locked");
        }
        warn(WarningCode.FEED_LOCKED, "");
    }

    @Override
    public void defaultSeries(String title) {
        if (previousCheckpoint.pages() == 0) {
            add(new SourceRecord.Series(RecordKeyGenerator.DEFAULT_SERIES_ID, null, title, null, null));
        }
    }

    ReadCheckpoint buildCheckpoint() {
        Document document = page.document();
        Set<Long> visitedHashes = new HashSet<>(previousCheckpoint.seen());
        previousCheckpoint.findNextPageUrl().ifPresent(requestedUrl -> visitedHashes.add(requestedUrl.computeHash()));
        Optional.ofNullable(document.address()).ifPresent(finalUrl -> visitedHashes.add(finalUrl.computeHash()));
        // A host that ignores its page parameter returns the same items for every page URL.
        boolean loopDetected = recordCount > 0 && !visitedHashes.add(pageHash);
        HttpUrl nextUrl = nextPageUrl == null || loopDetected || visitedHashes.contains(nextPageUrl.computeHash())
                ? null
                : nextPageUrl;
        if (nextUrl != null && document.address() == null) {
            warn(WarningCode.MORE_PAGES, "import the feed by its URL to read them");
            nextUrl = null;
        } else if (nextUrl != null
                && previousCheckpoint.pages() + 1 >= context.options().maxPages()) {
            String suffix = nextPageUnlinked ? ", and a WordPress feed does not mark its last page" : "";
            warn(
                    WarningCode.MORE_PAGES,
                    "the page limit is " + context.options().maxPages() + suffix);
            nextUrl = null;
        }
        return new ReadCheckpoint(
                source.name(),
                source.isLive() && document.address() != null,
                previousCheckpoint.pages() + 1,
                previousCheckpoint.records() + recordCount,
                previousCheckpoint.bytes() + document.size(),
                nextUrl == null ? null : nextUrl.toUnredactedString(),
                nextUrl != null && nextPageUnlinked,
                visitedHashes,
                show,
                unreadableShowFields,
                channelTags,
                warnings,
                previousCheckpoint.pages() == 0 ? page.conditionalHeaders() : previousCheckpoint.conditions(),
                firstFetch);
    }
}
