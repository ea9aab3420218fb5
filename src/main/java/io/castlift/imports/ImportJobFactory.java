package io.castlift.imports;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.Shows;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.job.ImportRequest;
import io.castlift.imports.staging.PageDownloader;
import io.castlift.imports.staging.UploadRepository;
import io.castlift.imports.state.ShowUrlRepository;
import io.castlift.source.SourceRegistry;
import java.time.Clock;
import java.util.List;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.security.crypto.keygen.StringKeyGenerator;
import org.springframework.stereotype.Component;

/** Validates a request and saves its job, inside the transaction that starts it. */
@Component
public class ImportJobFactory {
    private static final StringKeyGenerator JOB_ID_GENERATOR = KeyGenerators.string();

    private final ImportJobRepository jobRepository;
    private final Shows showService;
    private final SourceRegistry sourceRegistry;
    private final UploadRepository uploadRepository;
    private final PageDownloader pageDownloader;
    private final ShowUrlRepository showUrlRepository;
    private final ProgressMapper progressMapper;
    private final ImportHookDispatcher hookDispatcher;
    private final Clock clock;

    ImportJobFactory(
            ImportJobRepository jobRepository,
            Shows showService,
            SourceRegistry sourceRegistry,
            UploadRepository uploadRepository,
            PageDownloader pageDownloader,
            ShowUrlRepository showUrlRepository,
            ProgressMapper progressMapper,
            ImportHookDispatcher hookDispatcher,
            Clock clock) {
        this.jobRepository = jobRepository;
        this.showService = showService;
        this.sourceRegistry = sourceRegistry;
        this.uploadRepository = uploadRepository;
        this.pageDownloader = pageDownloader;
        this.showUrlRepository = showUrlRepository;
        this.progressMapper = progressMapper;
        this.hookDispatcher = hookDispatcher;
        this.clock = clock;
    }

    public ImportJob create(long showId, boolean showProvisional, ImportRequest request) {
        sourceRegistry.validateOptions(request.options());
        var job = new ImportJob(
                JOB_ID_GENERATOR.generateKey(),
                showId,
                showProvisional,
                request,
                resolveSourceName(showId, request),
                clock.instant());
        jobRepository.saveAndDetach(job);
        showUrlRepository.addUrls(job, List.of(ShowUrlRepository.toLookupKey(request.input())));
        if (request.input() instanceof ImportInput.Upload upload) {
            uploadRepository.save(job, upload);
        }
        Progress progress = progressMapper.toEnglishProgress(job);
        hookDispatcher.invokeHooks(hook -> hook.started(progress));
        return job;
    }

    private String resolveSourceName(long showId, ImportRequest request) {
        String requestedSource = request.options().source();
        return switch (request.input()) {
            case ImportInput.Remote remote -> requireNonNullElse(requestedSource, remote.presumedSource());
            case ImportInput.Upload upload -> {
                showService.requireExists(showId);
                pageDownloader.validateSize(upload.size());
                yield sourceRegistry
                        .selectSource(requestedSource, upload.toDocument())
                        .name();
            }
        };
    }
}
