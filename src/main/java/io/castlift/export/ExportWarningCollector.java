package io.castlift.export;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.error.Message;
import io.castlift.export.ExportReport.ExportWarning;
import io.castlift.export.ExportReport.UncopiedFile;
import io.castlift.export.ExportReport.WarningKind;
import io.castlift.http.url.HttpUrl;
import io.castlift.http.url.UrlSecrets;
import io.castlift.media.reference.FileReference;
import io.castlift.podcastspec.AppleCategories;
import io.castlift.podcastspec.MediaTypes;
import io.castlift.podcastspec.RequiredTag;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ShowFields;
import io.castlift.text.TextHasher;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Collects violations of podcast directory requirements, and the files that remain on the old host. */
final class ExportWarningCollector {
    private static final int MAX_LISTED_FILES = 1_000;

    private record WarningCount(int count, String firstEpisodeName) {}

    private final List<ExportWarning> showWarnings = new ArrayList<>();
    private final Map<String, WarningCount> episodeWarningCounts = new LinkedHashMap<>();
    private final Set<Long> guidHashes = new HashSet<>();
    private final Set<Long> missingUrlHashes = new HashSet<>();
    private final List<UncopiedFile> missingFiles = new ArrayList<>();
    private final UrlSecrets secrets;
    private final boolean privateShow;
    private int episodeCount;
    private @Nullable String secretLocation;

    ExportWarningCollector(UrlSecrets secrets, boolean privateShow) {
        this.secrets = secrets;
        this.privateShow = privateShow;
    }

    /** @param location the exported file that contains a secret, such as {@code feed.xml} */
    void recordSecret(String location) {
        secretLocation = location;
    }

    void validateShow(ShowFields show) {
        Stream.of(RequiredTag.values())
                .filter(tag -> !show.hasValue(tag))
                .forEach(tag -> addShowWarning(
                        WarningKind.MISSING_TAG, "export.missing_tag", tag.getDisplayName(), tag.getDirectoryName()));
        if (show.ownerEmail() == null) {
            addShowWarning(WarningKind.MISSING_TAG, "export.missing_owner_email");
        }
        if (!show.categories().isEmpty()
                && show.categories().stream()
                        .allMatch(name -> AppleCategories.findMainCategory(name).isEmpty())) {
            addShowWarning(WarningKind.UNKNOWN_CATEGORY, "export.unknown_category");
        }
    }

    void addPreviousFilesWarning(int fileCount) {
        if (fileCount > 0) {
            addShowWarning(WarningKind.PREVIOUS_FILES_USED, "export.previous_files_used", fileCount);
        }
    }

    void addCoverWarning(Message cause) {
        addShowWarning(WarningKind.UNFIT_COVER, "export.unfit_cover", cause);
    }

    void validateEpisode(ItemMapper item) {
        episodeCount++;
        EpisodeFields fields = item.getFields();
        BiConsumer<Boolean, String> recordIf = (condition, defect) -> {
            if (condition) {
                String name = formatTitle(ObjectUtils.firstNonNull(fields.title(), item.getGuid(), "Untitled"));
                episodeWarningCounts.merge(
                        defect,
                        new WarningCount(1, name),
                        (previous, increment) -> new WarningCount(previous.count() + 1, previous.firstEpisodeName()));
            }
        };

        recordIf.accept(fields.title() == null, "no title");
        recordIf.accept(fields.publishedAt() == null, "no date");
        recordIf.accept(item.getEnclosure().isEmpty(), "no audio or video");
        recordIf.accept(
                item.getGuid() != null && !guidHashes.add(TextHasher.hashText(item.getGuid())),
                "the GUID of another episode");
        item.getEnclosure().ifPresent(file -> {
            recordIf.accept(file.length() == null, "a file of unknown length");
            recordIf.accept(
                    MediaTypes.findEnclosureType(requireNonNullElse(file.type(), ""))
                            .isEmpty(),
                    "a file that is not MP3, M4A, MP4, M4V, MOV or PDF");
        });
    }

    /** Without a base URL, every file keeps its old URL by design, so {@code references} is not evaluated. */
    void addMissingFiles(
            Supplier<List<FileReference>> references, @Nullable String title, ExportUrlResolver urlResolver) {
        if (urlResolver.getBaseUrl().isPresent()) {
            references.get().stream()
                    .filter(file -> !file.external() && !urlResolver.hasStoredFile(file.url()))
                    .forEach(file -> addMissingFile(file, title));
        }
    }

    void addMissingFile(FileReference file, @Nullable String title) {
        if (missingUrlHashes.add(TextHasher.hashText(file.url())) && missingFiles.size() < MAX_LISTED_FILES) {
            String name = file.kind().describeFile(title == null ? null : formatTitle(title));
            missingFiles.add(new UncopiedFile(name, secrets.redact(HttpUrl.redactFileUrl(file.url()))));
        }
    }

    ExportReport buildReport(EpisodeQueryRepository.ExcludedCounts excludedCounts, ExportMediaFiles mediaFiles) {
        List<ExportWarning> warnings = new ArrayList<>();
        if (!missingUrlHashes.isEmpty()) {
            warnings.add(
                    createWarning(WarningKind.FILES_NOT_COPIED, "export.files_not_copied", missingUrlHashes.size()));
        }
        if (episodeCount == 0) {
            warnings.add(createWarning(
                    WarningKind.NO_EPISODES,
                    excludedCounts.drafts() > 0 ? "export.only_drafts" : "export.no_episodes"));
        }
        if (secretLocation != null) {
            warnings.add(
                    createWarning(WarningKind.SECRET_IN_FEED, "export.secret_found", secrets.redact(secretLocation)));
        }
        warnings.addAll(showWarnings);
        episodeWarningCounts.forEach((defect, total) -> warnings.add(createWarning(
                WarningKind.UNFIT_EPISODES, "export.unfit_episodes", defect, total.count(), total.firstEpisodeName())));
        return new ExportReport(
                episodeCount,
                excludedCounts,
                mediaFiles.countFiles(),
                mediaFiles.sumBytes(),
                missingUrlHashes.size(),
                missingFiles,
                warnings,
                privateShow);
    }

    private String formatTitle(String title) {
        return TextNormalizer.truncateText(secrets.redact(title), 200);
    }

    private void addShowWarning(WarningKind kind, String key, Object... arguments) {
        showWarnings.add(createWarning(kind, key, arguments));
    }

    private static ExportWarning createWarning(WarningKind kind, String key, Object... arguments) {
        return new ExportWarning(kind, Message.of(key, arguments).toString());
    }
}
