package io.castlift.imports.staging;

import io.castlift.source.RecordType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds staged records for unit tests. A record's id is its key plus 100. */
public final class StagedRecordBuilder {
    private final RecordType type;
    private final long key;
    private @Nullable String failure;
    private @Nullable Long parentRef;
    private @Nullable Long episodeRef;
    private @Nullable Long matchId;
    private @Nullable Long formerKey;
    private boolean repeated;
    private boolean unchanged;

    public StagedRecordBuilder(RecordType type, long key) {
        this.type = type;
        this.key = key;
    }

    public StagedRecordBuilder withFailure(String value) {
        failure = value;
        return this;
    }

    public StagedRecordBuilder withParentRef(long value) {
        parentRef = value;
        return this;
    }

    public StagedRecordBuilder withEpisodeRef(long value) {
        episodeRef = value;
        return this;
    }

    public StagedRecordBuilder withMatchId(long value) {
        matchId = value;
        return this;
    }

    public StagedRecordBuilder withFormerKey(long value) {
        formerKey = value;
        return this;
    }

    public StagedRecordBuilder withRepeated() {
        repeated = true;
        return this;
    }

    public StagedRecordBuilder withUnchanged() {
        unchanged = true;
        return this;
    }

    public StagedRecord build() {
        return new StagedRecord(
                key,
                key + 100,
                type,
                key,
                key,
                failure,
                parentRef,
                episodeRef,
                List.of(),
                List.of(),
                null,
                repeated,
                false,
                unchanged,
                matchId,
                formerKey);
    }
}
