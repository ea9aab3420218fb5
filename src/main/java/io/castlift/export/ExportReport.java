package io.castlift.export;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.text.LowercaseEnum;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The contents of an export, and the warnings to review before publishing it.
 *
 * @param files the number of stored files that the feed references, which is 0 without a base URL
 * @param filesNotCopied the number of the show's files that are not stored, and therefore keep their old URLs
 * @param notCopied the first 1,000 of those files
 * @param privateShow whether the show's feed URL has a secret
 */
public record ExportReport(
        int episodes,
        EpisodeQueryRepository.ExcludedCounts leftOut,
        int files,
        long bytes,
        int filesNotCopied,
        List<UncopiedFile> notCopied,
        List<ExportWarning> warnings,
        boolean privateShow) {
    /** @param name a description, such as "The audio of 'Slack Water'" */
    public record UncopiedFile(String name, String url) {}

    public record ExportWarning(WarningKind code, String message) {}

    public enum WarningKind implements LowercaseEnum {
        FILES_NOT_COPIED,
        PREVIOUS_FILES_USED,
        NO_EPISODES,
        SECRET_IN_FEED,
        MISSING_TAG,
        UNKNOWN_CATEGORY,
        UNFIT_COVER,
        UNFIT_EPISODES
    }

    public Optional<ExportWarning> findSecretWarning() {
        return warnings.stream()
                .filter(warning -> warning.code() == WarningKind.SECRET_IN_FEED)
                .findFirst();
    }

    /** Formats the warnings and then the files that were not downloaded, one per line. */
    public List<String> formatLines() {
        Stream<String> overflowLine = filesNotCopied > notCopied.size()
                ? Stream.of("%,d more files were not downloaded.".formatted(filesNotCopied - notCopied.size()))
                : Stream.empty();
        return Stream.of(
                        warnings.stream()
                                .map(warning -> "Warning (" + warning.code().code() + "): " + warning.message()),
                        notCopied.stream().map(file -> "Not downloaded: " + file.name() + " (" + file.url() + ")"),
                        overflowLine)
                .flatMap(lines -> lines)
                .toList();
    }
}
