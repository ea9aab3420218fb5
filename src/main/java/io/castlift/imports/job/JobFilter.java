package io.castlift.imports.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.domain.Specification;

/**
 * A filter on jobs. A null component does not filter.
 *
 * @param superseded whether a later job of the show has read the same URL, or has the same kind and completed
 */
public record JobFilter(
        @Nullable JobStatus status,
        @Nullable Long showId,
        @Nullable Boolean stalled,
        @Nullable Boolean queued,
        @Nullable JobKind kind,
        @Nullable Boolean superseded) {
    public static JobFilter of(@Nullable JobStatus status, @Nullable Long showId, @Nullable JobKind kind) {
        return new JobFilter(status, showId, null, null, kind, null);
    }

    /** @param stallCutoff see {@link ImportJob#isStalled} */
    public Specification<ImportJob> toSpecification(Instant stallCutoff) {
        return Specification.allOf(
                requireValue("status", status),
                requireValue("showId", showId),
                requireValue("queued", queued),
                requireValue("kind", kind),
                requireResult(stalled, matchStalled(stallCutoff)),
                requireResult(superseded, matchSuperseded()));
    }

    private static Specification<ImportJob> requireValue(String attribute, @Nullable Object value) {
        return (job, query, builder) -> value == null ? null : builder.equal(job.get(attribute), value);
    }

    private static Specification<ImportJob> requireResult(
            @Nullable Boolean expected, Specification<ImportJob> condition) {
        return expected == null ? Specification.unrestricted() : expected ? condition : Specification.not(condition);
    }

    private static Specification<ImportJob> matchStalled(Instant cutoff) {
        return (job, query, builder) -> builder.and(
                builder.equal(job.get("status"), JobStatus.RUNNING),
                builder.isFalse(job.get("queued")),
                builder.isFalse(job.get("showIsLeased")),
                builder.lessThan(
                        builder.function(
                                "greatest",
                                Instant.class,
                                job.get("updatedAt"),
                                job.get("attempts").get("retryAt")),
                        cutoff));
    }

    private static Specification<ImportJob> matchSuperseded() {
        return (job, query, builder) -> {
            var subquery = query.subquery(ImportJob.class);
            var later = subquery.from(ImportJob.class);
            var rereadUrl = builder.and(
                    builder.equal(later.get("url"), job.get("url")),
                    builder.notEqual(later.get("status"), JobStatus.CANCELLED));
            var completedKind = builder.and(
                    builder.equal(later.get("kind"), job.get("kind")),
                    builder.equal(later.get("status"), JobStatus.COMPLETE));
            return builder.exists(subquery.select(later)
                    .where(
                            builder.equal(later.get("showId"), job.get("showId")),
                            builder.gt(later.get("number"), job.get("number")),
                            builder.or(rereadUrl, completedKind)));
        };
    }
}
