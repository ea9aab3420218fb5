package io.castlift.imports.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.castlift.source.EpisodeFields;
import io.castlift.source.RecordType;
import io.castlift.source.SourceRecord;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Generates the 64-bit keys of records. They are stored in the import map, so the algorithm must never change. Keys are
 * only compared within one show, where even a million records collide with a probability of 3 in 100 million.
 */
public final class RecordKeyGenerator {

    /** The id of the series that {@link io.castlift.source.RecordSink#defaultSeries} creates. */
    public static final String DEFAULT_SERIES_ID = "(default)";

    private final MessageDigest sha256 = DigestUtils.getSha256Digest();
    private final String sourceName;

    public RecordKeyGenerator(String sourceName) {
        this.sourceName = sourceName;
    }

    /** Returns the key for the {@code id} that the source assigned to a record. */
    public long generateKey(RecordType type, String id) {
        return hashParts("id", sourceName, type.name(), id);
    }

    public @Nullable Long generateNullableKey(RecordType type, @Nullable String id) {
        return id == null ? null : generateKey(type, id);
    }

    /** Returns the distinct keys of {@code ids}, or null if it is empty. */
    public long @Nullable [] generateKeys(RecordType type, List<String> ids) {
        return ids.isEmpty()
                ? null
                : ids.stream().mapToLong(id -> generateKey(type, id)).distinct().toArray();
    }

    /** A key derived from a GUID is independent of the source. */
    public long generateEpisodeKey(SourceRecord.Episode episode) {
        EpisodeFields fields = episode.fields();
        if (fields.guid() != null) {
            return hashParts("guid", fields.guid());
        }
        if (episode.id() != null) {
            return generateKey(RecordType.EPISODE, episode.id());
        }
        if (fields.enclosureUrl() != null) {
            return hashParts("enclosure", fields.enclosureUrl());
        }
        String date = Objects.toString(fields.publishedAt(), "");
        String link = requireNonNullElse(fields.sourceLink(), "");
        // A title alone is not unique, so without a date the body is hashed too.
        return hashParts(
                "fields",
                link,
                requireNonNullElse(fields.title(), ""),
                date,
                date.isEmpty() || fields.title() == null ? Objects.toString(fields.body(), "") : "");
    }

    public long generateArtworkKey(String id) {
        return hashParts("artwork", sourceName, id);
    }

    private long hashParts(String... parts) {
        for (String part : parts) {
            sha256.update(part.getBytes(UTF_8));
            sha256.update((byte) 0);
        }
        return ByteBuffer.wrap(sha256.digest()).getLong();
    }
}
