package io.castlift.imports.staging;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.EpisodeRowMapper;
import io.castlift.database.AsyncPgCopyWriter;
import io.castlift.database.PgCopyBuffer;
import io.castlift.database.StoredJson;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.RecordType;
import io.castlift.source.SourceRecord;
import io.castlift.text.SlugGenerator;
import io.castlift.text.TextNormalizer;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams the records of one page into Postgres, inside the caller's transaction. An episode's details are written
 * directly to the catalog, under its preallocated id, so that most of a feed's data is written only once.
 */
final class StagingWriter implements RecordWriter {
    private static final int DETAILS_FLUSH_BYTES = 1 << 16;

    /** A connection runs one COPY at a time, so records are buffered longer while details are streamed. */
    private static final int RECORDS_FLUSH_BYTES = 1 << 18;

    private static final int MAX_ID_BATCH_SIZE = 2_048;

    // This limit and {@code MAX_ASSOCIATIONS} keep a chunk of staged records small enough to hold in memory.
    private static final int MAX_REASON_LENGTH = 500;
    private static final int MAX_ASSOCIATIONS = 250;

    private static final List<String> COLUMNS = Stream.concat(
                    Stream.of(
                            "job",
                            "apply_order",
                            "id",
                            "page",
                            "type",
                            "key",
                            "ref",
                            "source_id",
                            "slug",
                            "failure",
                            "parent_ref",
                            "episode_ref",
                            "body",
                            "series_refs",
                            "person_refs",
                            "artwork_ref",
                            "warnings",
                            "size",
                            "content_hash",
                            "unchanged",
                            "not_public",
                            "unreadable"),
                    EpisodeRowMapper.getColumnNames(EpisodeField.Group.SUMMARY).stream())
            .toList();

    private final PgCopyBuffer recordBuffer = new PgCopyBuffer("staged_record", COLUMNS);
    private final PgCopyBuffer detailsBuffer = EpisodeRowMapper.createDetailsBuffer();
    private final AsyncPgCopyWriter copyWriter;
    private final RecordKeyGenerator keyGenerator;
    private final long jobNumber;
    private final int pageIndex;
    private final @Nullable ContentHashSet storedHashes;
    private int recordIndex;
    private long[] allocatedIds = {};
    private @Nullable Supplier<long[]> pendingIds;
    private int usedIdCount;

    /**
     * @param storedHashes the content hashes of existing episodes, whose details are skipped, or null if no episode
     *     will be stored
     */
    StagingWriter(
            Connection connection,
            long jobNumber,
            String sourceName,
            ReadCheckpoint checkpoint,
            @Nullable ContentHashSet storedHashes) {
        this.copyWriter = new AsyncPgCopyWriter(connection);
        this.keyGenerator = new RecordKeyGenerator(sourceName);
        this.jobNumber = jobNumber;
        this.pageIndex = checkpoint.pages();
        this.recordIndex = checkpoint.records();
        this.storedHashes = storedHashes;
    }

    @Override
    public void add(SourceRecord record) {
        writeRow(
                switch (record) {
                    case SourceRecord.Episode episode
                    when episode.seriesIds().size() + episode.personIds().size() > MAX_ASSOCIATIONS ->
                        buildFailureRow(new SourceRecord.Unreadable(
                                RecordType.EPISODE,
                                episode.fields().guid(),
                                episode.fields().title(),
                                "It has more series and people than the limit of " + MAX_ASSOCIATIONS + "."));
                    case SourceRecord.Episode episode -> buildEpisodeRow(episode);
                    case SourceRecord.Comment comment -> buildCommentRow(comment);
                    case SourceRecord.Series series -> buildSeriesRow(series);
                    case SourceRecord.Person person -> buildPersonRow(person);
                    case SourceRecord.Unreadable unreadableRecord -> buildFailureRow(unreadableRecord);
                });
    }

    /** An artwork record is never applied. Planning copies its {@code url} to the episodes that reference it. */
    @Override
    public void addArtwork(String artworkId, String url) {
        writeRow(new HashMap<>(Map.of(
                "apply_order",
                ApplyOrder.NEVER_APPLIED,
                "id",
                0L,
                "type",
                "ARTWORK",
                "key",
                keyGenerator.generateArtworkKey(artworkId),
                "source_id",
                url)));
    }

    @Override
    public void flush() {
        copyWriter.sendRows(detailsBuffer);
        copyWriter.sendRows(recordBuffer);
        copyWriter.awaitCompletion();
    }

    @Override
    public void close() {
        copyWriter.close();
    }

    private Map<String, @Nullable Object> buildEpisodeRow(SourceRecord.Episode episode) {
        EpisodeFields fields = episode.fields();
        long key = keyGenerator.generateEpisodeKey(episode);
        Map<String, @Nullable Object> row = createRow(RecordType.EPISODE, key);
        Map<String, @Nullable Object> detailsRow = new HashMap<>();
        detailsRow.put("id", row.get("id"));
        String unparsableKeys = episode.unreadable().stream().sorted().collect(Collectors.joining(","));
        // The artwork key includes the source name, so that the content hashes of different sources never match.
        Checksum64 contentChecksum = new Checksum64()
                .addNumber(key)
                .addNumber(keyGenerator.generateArtworkKey(requireNonNullElse(episode.artworkId(), "")))
                .addValue(PgCopyBuffer.encodeValue(unparsableKeys));
        int size = 0;
        for (EpisodeField field : EpisodeField.ALL) {
            byte[] value = PgCopyBuffer.encodeValue(EpisodeRowMapper.toColumnValue(fields.get(field)));
            (field.getGroup() == EpisodeField.Group.SUMMARY ? row : detailsRow).put(field.code(), value);
            contentChecksum.addValue(value);
            size += value == null ? 0 : value.length;
        }
        long contentHash = contentChecksum.getValue();
        if (storedHashes != null && storedHashes.contains(contentHash)) {
            row.put("unchanged", true);
        } else if (storedHashes != null) {
            detailsBuffer.addRow(detailsRow);
        }
        String slug = SlugGenerator.createSlug(episode.slug(), "");
        row.put("slug", slug.isEmpty() ? SlugGenerator.createSlug(fields.title(), "episode") : slug);
        row.put("ref", keyGenerator.generateNullableKey(RecordType.EPISODE, episode.id()));
        row.put("source_id", fields.guid() == null ? episode.id() : null);
        row.put("series_refs", keyGenerator.generateKeys(RecordType.SERIES, episode.seriesIds()));
        row.put("person_refs", keyGenerator.generateKeys(RecordType.PERSON, episode.personIds()));
        row.put(
                "artwork_ref",
                episode.artworkId() == null ? null : keyGenerator.generateArtworkKey(episode.artworkId()));
        row.put("warnings", episode.warnings().isEmpty() ? null : StoredJson.write(episode.warnings()));
        row.put("unreadable", TextNormalizer.toStorable(unparsableKeys));
        row.put("not_public", episode.notPublic() ? true : null);
        row.put("size", size);
        row.put("content_hash", contentHash);
        return row;
    }

    private Map<String, @Nullable Object> buildCommentRow(SourceRecord.Comment comment) {
        Map<String, @Nullable Object> row = createRowWithSourceId(RecordType.COMMENT, comment.id());
        row.put("parent_ref", keyGenerator.generateNullableKey(RecordType.COMMENT, comment.parentId()));
        row.put("episode_ref", keyGenerator.generateKey(RecordType.EPISODE, comment.episodeId()));
        row.put("author", comment.author());
        row.put("published_at", comment.publishedAt());
        row.put("body", comment.body());
        return row;
    }

    private Map<String, @Nullable Object> buildSeriesRow(SourceRecord.Series series) {
        Map<String, @Nullable Object> row = createRowWithSourceId(RecordType.SERIES, series.id());
        row.put("parent_ref", keyGenerator.generateNullableKey(RecordType.SERIES, series.parentId()));
        row.put("title", series.title());
        row.put("slug", SlugGenerator.createSlug(series.slug(), SlugGenerator.createSlug(series.title(), "series")));
        row.put("body", series.description());
        return row;
    }

    private Map<String, @Nullable Object> buildPersonRow(SourceRecord.Person person) {
        Map<String, @Nullable Object> row = createRowWithSourceId(RecordType.PERSON, person.id());
        row.put("title", person.name());
        row.put("slug", SlugGenerator.createSlug(person.name(), "person"));
        return row;
    }

    private Map<String, @Nullable Object> buildFailureRow(SourceRecord.Unreadable unreadableRecord) {
        Map<String, @Nullable Object> row = createRow(
                unreadableRecord.type(),
                keyGenerator.generateKey(unreadableRecord.type(), "unreadable " + recordIndex));
        row.put("source_id", unreadableRecord.id());
        row.put("title", unreadableRecord.title());
        row.put("failure", TextNormalizer.truncateText(unreadableRecord.reason(), MAX_REASON_LENGTH));
        return row;
    }

    /** Creates the row of a record that is identified only by {@code sourceId}. */
    private Map<String, @Nullable Object> createRowWithSourceId(RecordType type, String sourceId) {
        Map<String, @Nullable Object> row = createRow(type, keyGenerator.generateKey(type, sourceId));
        row.put("ref", row.get("key"));
        row.put("source_id", sourceId);
        return row;
    }

    private Map<String, @Nullable Object> createRow(RecordType type, long key) {
        Map<String, @Nullable Object> row = new HashMap<>(2 * COLUMNS.size());
        row.put("apply_order", ApplyOrder.of(type, recordIndex++));
        row.put("id", allocateId());
        row.put("type", type.name());
        row.put("key", key);
        return row;
    }

    private void writeRow(Map<String, @Nullable Object> row) {
        row.put("job", jobNumber);
        row.put("page", pageIndex);
        recordBuffer.addRow(row);
        if (detailsBuffer.getByteCount() >= DETAILS_FLUSH_BYTES) {
            copyWriter.sendRows(detailsBuffer);
        }
        if (recordBuffer.getByteCount() >= RECORDS_FLUSH_BYTES) {
            copyWriter.sendRows(recordBuffer);
        }
    }

    /**
     * Ids are allocated in growing batches, so that small imports leave small gaps. The next batch is prefetched before
     * the current one is exhausted.
     */
    private long allocateId() {
        if (pendingIds == null && usedIdCount >= allocatedIds.length / 2) {
            pendingIds = copyWriter.allocateIds(
                    EpisodeRowMapper.ID_SEQUENCE, Math.clamp(4L * allocatedIds.length, 128, MAX_ID_BATCH_SIZE));
        }
        if (pendingIds != null && usedIdCount == allocatedIds.length) {
            allocatedIds = pendingIds.get();
            pendingIds = null;
            usedIdCount = 0;
        }
        return allocatedIds[usedIdCount++];
    }
}
