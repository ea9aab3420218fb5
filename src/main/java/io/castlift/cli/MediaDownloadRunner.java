package io.castlift.cli;

import io.castlift.media.ArchiveService;
import io.castlift.media.MediaFile;
import io.castlift.media.MediaService;
import io.castlift.media.MediaStatus;
import io.castlift.media.download.DownloadService;
import io.castlift.paging.CursorPageRequest;
import io.castlift.text.Pluralizer;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;

/** Runs the media downloads that follow a command's import. */
final class MediaDownloadRunner {

    private MediaDownloadRunner() {}

    /** Runs the queued downloads of {@code showIds} to completion and returns the exit status. */
    static int runDownloads(BeanFactory beanFactory, Terminal terminal, List<Long> showIds)
            throws InterruptedException {
        beanFactory
                .getBean(DownloadService.class)
                .runInForeground(
                        showIds,
                        (completedCount, totalCount) -> terminal.printProgressBar(completedCount, totalCount, "files"));
        MediaService mediaService = beanFactory.getBean(MediaService.class);
        int exitStatus = ExitStatus.OK;
        for (long showId : showIds) {
            MediaStatus status = mediaService.getStatus(showId);
            terminal.println("Show %d: %,d of %s downloaded (%,d bytes), %,d failed."
                    .formatted(
                            showId,
                            status.copied(),
                            Pluralizer.formatCount(status.total(), "file"),
                            status.bytes(),
                            status.failed()));
            for (MediaFile file :
                    CursorPageRequest.iterateAll(paging -> mediaService.listFiles(showId, null, paging))) {
                if (file.message() != null) {
                    terminal.println(file.message() + " (" + file.sourceUrl() + ")");
                }
            }
            ArchiveService.Usage archived =
                    beanFactory.getBean(ArchiveService.class).getUsage(showId);
            if (archived.files() > 0) {
                terminal.println("Show %d has %s. To list them: castlift media list-archived --show %d"
                        .formatted(showId, MediaCommand.formatUsage(archived), showId));
            }
            exitStatus = status.failed() + status.outdated() > 0 ? ExitStatus.NEEDS_ATTENTION : exitStatus;
        }
        return exitStatus;
    }
}
