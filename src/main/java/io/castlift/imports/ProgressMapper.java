package io.castlift.imports;

import io.castlift.catalog.secrets.Redactor;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.database.StoredJson;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportProperties;
import io.castlift.imports.job.OutcomeCounts;
import io.castlift.imports.state.LedgerRepository;
import io.castlift.tenant.ExternalIdRepository;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import org.springframework.stereotype.Component;

/** Maps a job to its {@link Progress}. */
@Component
public class ProgressMapper {
    private final ShowSecretService secrets;
    private final ImportMessageFormatter messageFormatter;
    private final LedgerRepository ledgerRepository;
    private final ExternalIdRepository externalIdRepository;
    private final ImportProperties properties;
    private final Clock clock;

    ProgressMapper(
            ImportMessageFormatter messageFormatter,
            LedgerRepository ledgerRepository,
            ExternalIdRepository externalIdRepository,
            ShowSecretService secrets,
            ImportProperties properties,
            Clock clock) {
        this.properties = properties;
        this.clock = clock;
        this.secrets = secrets;
        this.externalIdRepository = externalIdRepository;
        this.messageFormatter = messageFormatter;
        this.ledgerRepository = ledgerRepository;
    }

    Progress toLocalizedProgress(ImportJob job) {
        return toProgress(job, ImportMessageFormatter.getRequestLocale());
    }

    /** Used for events, whose consumers are independent of the triggering request's locale. */
    public Progress toEnglishProgress(ImportJob job) {
        return toProgress(job, Locale.ENGLISH);
    }

    private Progress toProgress(ImportJob job, Locale locale) {
        OutcomeCounts outcomeCounts = job.getOutcomeCounts();
        Redactor redactor = secrets.getRedactor(job.getShowId());
        return new Progress(
                job.getJobId(),
                job.getShowId(),
                externalIdRepository.findByShowId(job.getShowId()),
                job.getKind(),
                job.getSource(),
                job.getUrl() == null
                        ? null
                        : redactor.secrets().redact(job.getUrl().toString()),
                job.getStatus(),
                job.getPhase(),
                job.getTotal(),
                outcomeCounts.imported(),
                outcomeCounts.countSkipped(),
                outcomeCounts.countErrors(),
                job.isStalled(properties.computeStallCutoff(clock.instant())),
                job.isContinuing(),
                job.isQueued(),
                outcomeCounts,
                messageFormatter.formatSummary(outcomeCounts, locale),
                job.getChangedShowKeys(),
                messageFormatter.formatWarnings(job.getWarnings(), locale, redactor),
                outcomeCounts.countErrors() == 0 ? List.of() : loadErrorSample(job, redactor),
                job.getErrorCode(),
                job.getErrorCode() == null ? null : messageFormatter.formatError(job.getErrorCode(), locale),
                job.getErrorDetail() == null ? null : redactor.redactText(job.getErrorDetail()),
                job.getErrorDisplayText() == null ? null : redactor.redactText(job.getErrorDisplayText()),
                job.getStartedAt(),
                job.getUpdatedAt(),
                job.getAttempts().retryAt(),
                job.getFinishedAt(),
                job.getUndoneAt());
    }

    private List<Progress.RecordError> loadErrorSample(ImportJob job, Redactor redactor) {
        return ledgerRepository.findFirstErrors(job).stream()
                .map(item -> new Progress.RecordError(item.type(), item.sourceId(), item.title(), item.message()))
                .map(error ->
                        StoredJson.read(redactor.redactJson(StoredJson.toTree(error)), Progress.RecordError.class))
                .toList();
    }
}
