package io.castlift.cli;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.database.InstallationIdRepository;
import io.castlift.export.BaseUrl;
import io.castlift.export.Export;
import io.castlift.export.ExportDirectoryWriter;
import io.castlift.export.ExportReport;
import io.castlift.export.ExportService;
import io.castlift.imports.job.ImportInput;
import io.castlift.startup.DataDirectory;
import io.castlift.text.Pluralizer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import picocli.CommandLine;

/** Holds the export options of a command and runs the export. */
final class ExportOptions {
    @CommandLine.Option(
            names = "--base-url",
            paramLabel = "URL",
            required = true,
            description = "The URL at which the directory will be published, such as https://example.com/show/.")
    private String baseUrl = "";

    @CommandLine.Option(
            names = "--allow-private",
            description =
                    "Export a private show, whose feed URL has a password or token, even if the export contains it.")
    private boolean allowPrivate;

    void requirePublishable(BeanFactory beanFactory, long showId) {
        beanFactory.getBean(ExportService.class).requirePublishable(showId, allowPrivate);
    }

    void requirePublishable(ImportInput input) {
        if (input instanceof ImportInput.Remote remote) {
            ExportService.requirePublishable(remote.url(), allowPrivate);
        }
    }

    BaseUrl parseBaseUrl() {
        return BaseUrl.parse(baseUrl);
    }

    static ExportDirectoryWriter openDirectoryWriter(BeanFactory beanFactory, Path outputDirectory) throws IOException {
        return new ExportDirectoryWriter(
                outputDirectory,
                beanFactory.getBean(DataDirectory.class),
                beanFactory.getBean(InstallationIdRepository.class));
    }

    /** Exports show {@code showId} through {@code directoryWriter} and returns the exit status. */
    int exportShow(
            BeanFactory beanFactory,
            Terminal terminal,
            long showId,
            boolean includeDrafts,
            ExportDirectoryWriter directoryWriter)
            throws IOException {
        requirePublishable(beanFactory, showId);
        try (Export export = beanFactory
                .getBean(ExportService.class)
                .prepareExport(showId, Optional.of(parseBaseUrl()), includeDrafts, allowPrivate)) {
            ExportReport report = export.report();
            EpisodeQueryRepository.ExcludedCounts excludedCounts = report.leftOut();
            if (report.episodes() == 0) {
                terminal.printError("Nothing was written, because the feed would have no episodes."
                        + (excludedCounts.drafts() > 0
                                ? " The show has only drafts: publish them, or add --drafts."
                                : ""));
                return ExitStatus.FAILED;
            }
            int writtenFileCount = directoryWriter.writeExport(
                    showId,
                    export,
                    completedFileCount -> terminal.printProgressBar(
                            Math.min(completedFileCount, report.files()), report.files(), "files exported"));
            beanFactory.getBean(ExportService.class).recordExport(export, true);
            report.formatLines().forEach(terminal::println);
            if (excludedCounts.drafts() + excludedCounts.notPublic() + excludedCounts.withdrawn() > 0) {
                terminal.println("Excluded: %s, %d that were not public at the source, %d withdrawn."
                        .formatted(
                                Pluralizer.formatCount(excludedCounts.drafts(), "draft"),
                                excludedCounts.notPublic(),
                                excludedCounts.withdrawn()));
            }
            if (excludedCounts.scheduled() > 0) {
                terminal.println("Excluded because of a future date: "
                        + Pluralizer.formatCount(excludedCounts.scheduled(), "episode")
                        + ". Export again after that date.");
            }
            terminal.println("Exported %s and %s (%,d bytes)%s. Publish the directory so that its feed is at %s"
                    .formatted(
                            Pluralizer.formatCount(report.episodes(), "episode"),
                            Pluralizer.formatCount(report.files(), "file"),
                            report.bytes(),
                            writtenFileCount == 0 ? ", and nothing had changed" : "",
                            parseBaseUrl().getFeedUrl()));
            return report.filesNotCopied() > 0 ? ExitStatus.NEEDS_ATTENTION : ExitStatus.OK;
        }
    }
}
