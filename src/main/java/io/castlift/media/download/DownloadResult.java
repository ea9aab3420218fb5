package io.castlift.media.download;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.castlift.error.Message;
import io.castlift.http.HttpValidators;
import io.castlift.media.download.DownloadQueueRepository.Claim;
import io.castlift.media.reference.ContentTypeDetector;
import io.castlift.media.reference.UnusableFileException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file downloaded to the local disk.
 *
 * @param lengthVerified false if the body was delimited only by connection close, which is indistinguishable from
 *     truncation
 * @param redirects the redirect target URLs
 */
record DownloadResult(
        long size,
        String sha256,
        ContentTypeDetector.Content content,
        HttpValidators validators,
        boolean lengthVerified,
        List<String> redirects) {

    /** The metadata that one reference in the feed declares for a file. */
    record DeclaredMetadata(
            @Nullable String title,
            @Nullable Long declaredLength,
            @Nullable Integer declaredSeconds) {
        boolean hasLengthOrDuration() {
            return declaredLength != null || declaredSeconds != null;
        }
    }

    /** 16 kbit/s, a practical lower bound for the bit rate of published audio. */
    private static final long MIN_BYTES_PER_SECOND = 2_000;

    /**
     * Rejects a file that is below half of every declared length and duration. A single declared value is often wrong.
     *
     * @param claim provides the size and content type of the stored file that this download would replace
     */
    void validateCompleteness(List<DeclaredMetadata> declarations, Claim claim) throws UnusableFileException {
        List<DeclaredMetadata> usableDeclarations = declarations.stream()
                .filter(DeclaredMetadata::hasLengthOrDuration)
                .toList();
        if (!usableDeclarations.isEmpty()
                && usableDeclarations.stream()
                        .allMatch(declaration -> isBelowHalfOfDeclared(declaration, claim.size() != null))) {
            DeclaredMetadata firstDeclaration = usableDeclarations.getFirst();
            throw new UnusableFileException(Message.of(
                    "media.below_declared_size",
                    formatSizeAndDuration(size, content.durationSeconds()),
                    formatSizeAndDuration(firstDeclaration.declaredLength(), firstDeclaration.declaredSeconds())));
        }
        long storedSize = requireNonNullElse(claim.size(), 0L);
        if (!lengthVerified && size < storedSize) {
            throw new UnusableFileException(Message.of("media.connection_closed", size));
        }
        if (usableDeclarations.isEmpty()
                && size < storedSize / 2
                && !content.type().equals(claim.contentType())) {
            throw new UnusableFileException(Message.of("media.placeholder", size, content.type()));
        }
    }

    private boolean isBelowHalfOfDeclared(DeclaredMetadata declared, boolean hasStoredFile) {
        Long length = declared.declaredLength();
        Integer seconds = declared.declaredSeconds();
        if (length != null && size * 2 >= length) {
            return false;
        }
        Integer measuredSeconds = content.durationSeconds();
        if (seconds == null || measuredSeconds != null) {
            return seconds == null || 2L * requireNonNull(measuredSeconds) < seconds;
        }
        // The duration is unknown. The file is accepted if its size is plausible, unless it may be truncated or would
        // replace a stored file.
        return (length != null && (!lengthVerified || hasStoredFile)) || 2 * size / MIN_BYTES_PER_SECOND < seconds;
    }

    private static String formatSizeAndDuration(@Nullable Long bytes, @Nullable Integer seconds) {
        return Stream.of(
                        bytes == null ? "" : "%,d bytes".formatted(bytes),
                        seconds == null ? "" : "%,d s".formatted(seconds))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" and "));
    }
}
