package io.castlift.export;

import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.ExportStateRepository;
import io.castlift.catalog.ExportStateRepository.GeneratedGuid;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import io.castlift.catalog.merge.EditPropagator;
import io.castlift.database.InstallationIdRepository;
import io.castlift.http.url.HttpUrl;
import io.castlift.memory.TempFileScope;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ShowFields;
import io.castlift.source.Tag;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Gatherers;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Derives the exported values that differ from the stored ones: tags updated by edits, and generated identifiers. */
@Service
class FeedContentService {
    private static final int INSERT_BATCH_SIZE = 1_000;

    private final Shows shows;
    private final ExportStateRepository stateRepository;
    private final InstallationIdRepository installationIdRepository;
    private final TransactionTemplate transactionTemplate;

    FeedContentService(
            Shows shows,
            ExportStateRepository stateRepository,
            InstallationIdRepository installationIdRepository,
            TransactionTemplate transactionTemplate) {
        this.shows = shows;
        this.stateRepository = stateRepository;
        this.installationIdRepository = installationIdRepository;
        this.transactionTemplate = transactionTemplate;
    }

    /** Must be called in the transaction that reads the episodes. */
    FeedContent loadContent(ShowView show, TempFileScope tempFiles) {
        return new FeedContent(
                show, stateRepository.getShowState(show.id()), tempFiles.createList(GeneratedGuid.class));
    }

    /** The content of one export. It collects the identifiers that it generates. */
    final class FeedContent {
        private final long showId;
        private final String installationId = installationIdRepository.getInstallationId();
        private final Optional<HttpUrl> sourceFeed;
        private final Optional<HttpUrl> podcastGuidFeed;
        private final EditPropagator showEdits;
        private final ShowFields fields;
        private final List<GeneratedGuid> newGuids;
        private boolean hasUnsavedIdentifiers;

        private FeedContent(ShowView show, ExportStateRepository.ShowState state, List<GeneratedGuid> newGuids) {
            this.showId = show.id();
            this.newGuids = newGuids;
            sourceFeed = shows.findSourceFeedUrl(showId);
            showEdits = new EditPropagator(show.fields(), state.mergeBase(), state.replacedValues());
            fields = show.fields().withTags(showEdits.deriveTags(show.fields().tags()));
            podcastGuidFeed = HttpUrl.parse(state.podcastGuidFeedUrl())
                    .or(() -> sourceFeed.filter(_ -> fields.podcastGuid() == null));
            hasUnsavedIdentifiers = state.podcastGuidFeedUrl() == null && podcastGuidFeed.isPresent();
        }

        ShowFields getShowFields() {
            return fields;
        }

        List<Tag> buildChannel(ExportUrlResolver urlResolver) {
            String podcastGuid =
                    podcastGuidFeed.map(ChannelMapper::computePodcastGuid).orElse(fields.podcastGuid());
            return ChannelMapper.mapChannel(fields, podcastGuid, sourceFeed, urlResolver);
        }

        ItemMapper buildItem(EpisodeService.FeedEpisode episode, ExportUrlResolver urlResolver) {
            EpisodeService.EpisodeVersions versions = episode.versions();
            EpisodeFields derived = new EditPropagator(
                            versions.stored(),
                            versions.mergeBase(),
                            episode.state().replacedValues())
                    .deriveEpisode(versions.stored(), showEdits);
            return new ItemMapper(derived, versions.mergeBase(), resolveGuid(episode), urlResolver);
        }

        /** Must be called just before the feed is written, so that a report or a rejected export saves no identifiers. */
        void saveIdentifiers() {
            if (!hasUnsavedIdentifiers) {
                return;
            }
            transactionTemplate.executeWithoutResult(_ -> {
                shows.lock(showId);
                podcastGuidFeed.ifPresent(
                        feed -> stateRepository.addPodcastGuidFeedUrl(showId, feed.toUnredactedString()));
                newGuids.stream()
                        .gather(Gatherers.windowFixed(INSERT_BATCH_SIZE))
                        .forEach(stateRepository::addGeneratedGuids);
            });
            hasUnsavedIdentifiers = false;
        }

        private @Nullable String resolveGuid(EpisodeService.FeedEpisode episode) {
            EpisodeService.EpisodeVersions versions = episode.versions();
            String existingGuid = ObjectUtils.firstNonNull(
                    episode.state().generatedGuid(), versions.stored().guid());
            if (existingGuid != null) {
                return existingGuid;
            }
            // The UUID is name-based, so that concurrent first exports agree on it. Apps identify an imported episode
            // without a GUID by its enclosure URL in the old feed, regardless of later edits.
            String generatedGuid = episode.state().manual()
                    ? UUID.nameUUIDFromBytes((installationId + "/" + versions.id()).getBytes(StandardCharsets.UTF_8))
                            .toString()
                    : ObjectUtils.firstNonNull(
                            versions.inFeed().enclosureUrl(), versions.stored().enclosureUrl());
            if (generatedGuid != null) {
                newGuids.add(new GeneratedGuid(versions.id(), generatedGuid));
                hasUnsavedIdentifiers = true;
            }
            return generatedGuid;
        }
    }
}
