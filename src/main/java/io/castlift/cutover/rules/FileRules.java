package io.castlift.cutover.rules;

import io.castlift.cutover.rules.Finding.Code;
import io.castlift.cutover.rules.FindingCollector.Subject;
import io.castlift.media.reference.MediaKind;
import io.castlift.podcastspec.MediaTypes;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Validates the files of the new feed. Each file gets a finding for its first error, and a separate finding if it is on
 * the old host.
 */
record FileRules(FindingCollector findings, SourceFileIndex sourceFileIndex, Set<String> sharedHosts) {
    /** @param isShared whether episodes that had distinct files now share {@code file} */
    void checkEnclosure(ProbeResult file, Subject episode, @Nullable OldEpisode oldEpisode, boolean isShared) {
        Subject subject = episode.toFileSubject("The audio", file);
        OldEpisode.Audio storedAudio = oldEpisode == null ? null : oldEpisode.findStoredAudio();
        Long oldSize = oldEpisode == null ? null : oldEpisode.resolveEnclosureSize();
        String oldUrl = oldEpisode == null ? null : oldEpisode.listing().enclosureUrl();
        if (file.failure() != null) {
            reportUnreachable(file, subject);
        } else if (file.kind() != MediaKind.ENCLOSURE && oldUrl != null && MediaTypes.isPlayable(null, oldUrl)) {
            findings.add(Code.FILE_UNREACHABLE, subject, "cutover.enclosure_is_document");
        } else if (oldSize != null && file.size() != null && 4 * file.size() < oldSize) {
            findings.add(
                    Code.FILE_DIFFERS,
                    subject,
                    storedAudio != null ? "cutover.smaller_than_stored" : "cutover.smaller_than_declared",
                    file.size(),
                    oldSize);
        } else if (isShared) {
            findings.add(Code.FILE_DIFFERS, subject, "cutover.enclosure_shared");
        } else if (!file.supportsRanges()) {
            findings.add(Code.DIRECTORY_RULE, subject, "cutover.ranges_unsupported");
        } else if (oldUrl != null && endsInMediaExtension(oldUrl) && !endsInMediaExtension(file.url())) {
            findings.add(Code.DIRECTORY_RULE, subject, "cutover.extension_missing");
        }
        checkHost(file, subject);
    }

    void checkCover(ProbeResult file, Set<MediaKind> storedKinds) {
        Subject subject = Subject.SHOW.toFileSubject("The cover", file);
        if (file.failure() != null && hasStoredFile(file, storedKinds)) {
            reportUnreachable(file, subject);
        } else if (file.failure() != null) {
            findings.add(Code.DIRECTORY_RULE, subject, "cutover.cover_unreachable", file.failure());
        } else if (!"image/jpeg".equals(file.contentType()) && !"image/png".equals(file.contentType())) {
            findings.add(Code.DIRECTORY_RULE, subject, "cutover.cover_type", file.contentType());
        }
        checkHost(file, subject);
    }

    /** A file that was never downloaded may have been broken before the move, so its failure is not reported. */
    void checkOtherFile(ProbeResult file, Subject owner, Set<MediaKind> storedKinds) {
        Subject subject = owner.toFileSubject(file.kind().getLabel(), file);
        boolean imagesUnverified = file.kind() == MediaKind.CHAPTERS && file.retryable();
        if (file.failure() != null && (hasStoredFile(file, storedKinds) || imagesUnverified)) {
            reportUnreachable(file, subject);
        }
        checkHost(file, subject);
        file.images().forEach(image -> checkOtherFile(image, owner, storedKinds));
    }

    private boolean hasStoredFile(ProbeResult file, Set<MediaKind> storedKinds) {
        return sourceFileIndex.lookUpStoredFlag(file.url()).orElse(storedKinds.contains(file.kind()));
    }

    private void reportUnreachable(ProbeResult file, Subject subject) {
        findings.add(
                Code.FILE_UNREACHABLE,
                subject,
                file.retryable() ? "cutover.file_temporarily_unreachable" : "cutover.file_unreachable",
                file.failure());
    }

    private void checkHost(ProbeResult file, Subject subject) {
        sourceFileIndex
                .findOldHostDependency(file.toRedirectChain(), sharedHosts)
                .ifPresent(host -> findings.add(Code.MEDIA_ON_OLD_HOST, subject, "cutover.file_on_old_host", host));
    }

    private static boolean endsInMediaExtension(String url) {
        String path = url.replaceFirst("(?s)[?#].*", "");
        return MediaTypes.isPlayable(null, path)
                || StringUtils.substringAfterLast(path, '.').equalsIgnoreCase("pdf");
    }
}
