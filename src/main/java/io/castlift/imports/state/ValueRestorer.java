package io.castlift.imports.state;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.catalog.EpisodeRestorer;
import io.castlift.catalog.ShowMergeService;
import io.castlift.catalog.merge.PreviousValue;
import io.castlift.error.ProblemCode;
import io.castlift.imports.job.ImportJob;
import io.castlift.source.SourceLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.springframework.stereotype.Component;

/** Restores the values that a job overwrote, as part of an undo. The caller holds the show's lock. */
@Component
public class ValueRestorer {
    /** A batch is restored once it has this many characters of previous values, or {@link #MAX_BATCH_EPISODES} episodes. */
    private static final int MAX_BATCH_LENGTH = 1 << 20;

    private static final int MAX_BATCH_EPISODES = 50;

    private final PreviousValueRepository previousValues;
    private final ImportMappingRepository mappingRepository;
    private final EpisodeRestorer episodeRestorer;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final ShowMergeService showMergeService;
    private final FeedStateRepository feedStateRepository;

    ValueRestorer(
            PreviousValueRepository previousValues,
            ImportMappingRepository mappingRepository,
            EpisodeRestorer episodeRestorer,
            EpisodeQueryRepository episodeQueryRepository,
            ShowMergeService showMergeService,
            FeedStateRepository feedStateRepository) {
        this.previousValues = previousValues;
        this.mappingRepository = mappingRepository;
        this.episodeRestorer = episodeRestorer;
        this.episodeQueryRepository = episodeQueryRepository;
        this.showMergeService = showMergeService;
        this.feedStateRepository = feedStateRepository;
    }

    /** Returns the number of episodes that have changed, plus 1 if the show's own fields have. */
    public int restoreValues(ImportJob job) {
        long maxValueSize = previousValues.findMaxFieldSize(job);
        if (maxValueSize > SourceLimits.MAX_EDITABLE_BYTES) {
            throw ProblemCode.TOO_LARGE.toException(
                    "imports.undo_too_large", maxValueSize, SourceLimits.MAX_EDITABLE_BYTES);
        }
        previousValues.transferSupersededValues(job);
        mappingRepository.restoreEntries(job);
        var batch = new EpisodeBatch(job.getShowId());
        List<PreviousValue> showValues = new ArrayList<>();
        previousValues.forEachValue(job, value -> {
            if (value.objectId() == PreviousValue.toObjectId(job.getShowId())) {
                showValues.add(value);
            } else {
                batch.addValue(value);
            }
        });
        batch.flushValues();
        previousValues.deleteRestoredValues(job);
        feedStateRepository.restoreChannel(job, showValues);
        boolean showChanged = !showValues.isEmpty() && showMergeService.restoreValues(job.getShowId(), showValues);
        return batch.changedCount + (showChanged ? 1 : 0);
    }

    /** Collects the values of consecutive episodes, so that heap use does not grow with the show. */
    private final class EpisodeBatch {
        private final long showId;
        private final int maxEpisodeCount;
        private final Map<Long, List<PreviousValue>> valuesById = new HashMap<>();
        private long length;
        private int changedCount;

        EpisodeBatch(long showId) {
            this.showId = showId;
            // The stored values are loaded too, and their size is known only for large episodes.
            this.maxEpisodeCount = episodeQueryRepository.findMaxEpisodeSize(showId) > 0 ? 1 : MAX_BATCH_EPISODES;
        }

        void addValue(PreviousValue value) {
            if (!valuesById.containsKey(value.objectId())
                    && (length >= MAX_BATCH_LENGTH || valuesById.size() >= maxEpisodeCount)) {
                flushValues();
            }
            valuesById
                    .computeIfAbsent(value.objectId(), id -> new ArrayList<>())
                    .add(value);
            length += (value.json() == null ? 0 : value.json().get().length) + StringUtils.length(value.base());
        }

        void flushValues() {
            if (!valuesById.isEmpty()) {
                changedCount += episodeRestorer.restoreValues(showId, valuesById);
                valuesById.clear();
                length = 0;
            }
        }
    }
}
