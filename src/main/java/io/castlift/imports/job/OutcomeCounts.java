package io.castlift.imports.job;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.castlift.source.RecordType;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import java.util.Map;

/**
 * The record count of each outcome. {@code already} includes {@code rethreaded}, {@code updated}, {@code leftOut} and
 * {@code conflicts}. {@code withdrawn} counts episodes, which are not records of the source.
 *
 * @param leftOut episodes that a sync did not restore, because they were deleted locally or their import was undone
 * @param rejected records that a sync would have added or updated, had it not been rejected as a mass change
 * @param others the counts of the records that are not episodes
 */
@Embeddable
@Schema(name = "Tally")
public record OutcomeCounts(
        int imported,
        int already,
        int repeated,
        int rethreaded,
        int updated,
        int conflicts,
        int withdrawn,
        int leftOut,
        int rejected,
        @JsonIgnore int orphaned,
        @JsonIgnore int failed,
        @JsonIgnore @Embedded NonEpisodeCounts others) {
    /** The counts of series, people and comments. */
    @Embeddable
    public record NonEpisodeCounts(int importedSeries, int importedPeople, int importedComments, int othersAlready) {

        public int countImported() {
            return importedSeries + importedPeople + importedComments;
        }

        NonEpisodeCounts plus(NonEpisodeCounts addend) {
            return new NonEpisodeCounts(
                    importedSeries + addend.importedSeries,
                    importedPeople + addend.importedPeople,
                    importedComments + addend.importedComments,
                    othersAlready + addend.othersAlready);
        }
    }

    public static final OutcomeCounts NONE = ofWithdrawn(0);

    public static OutcomeCounts ofWithdrawn(int episodeCount) {
        return new OutcomeCounts(0, 0, 0, 0, 0, 0, episodeCount, 0, 0, 0, 0, new NonEpisodeCounts(0, 0, 0, 0));
    }

    /** Returns the counts that a job would produce by reading the same records again. */
    public OutcomeCounts toReimportCounts() {
        return new OutcomeCounts(
                0,
                countProcessed() - repeated,
                repeated,
                0,
                0,
                0,
                0,
                leftOut,
                0,
                0,
                0,
                new NonEpisodeCounts(0, 0, 0, others.countImported() + others.othersAlready));
    }

    /** Returns the orphan counts by record type. Only a comment can be an orphan. */
    @JsonProperty
    public Map<String, Integer> getOrphans() {
        return orphaned == 0 ? Map.of() : Map.of(RecordType.COMMENT.code(), orphaned);
    }

    @JsonProperty
    public int getEpisodesImported() {
        return imported - others.countImported();
    }

    /** Returns the number of existing episodes that got no new value. */
    public int countUnchangedEpisodes() {
        return already - updated - leftOut - others.othersAlready;
    }

    public int countSkipped() {
        return already + repeated + rejected;
    }

    public int countErrors() {
        return orphaned + failed;
    }

    public int countProcessed() {
        return imported + countSkipped() + countErrors();
    }

    /** Includes withdrawn episodes, which follow the source's records in the ledger. */
    public int computeLastLedgerPosition() {
        return countProcessed() + withdrawn;
    }

    public OutcomeCounts plus(OutcomeCounts addend) {
        return new OutcomeCounts(
                imported + addend.imported,
                already + addend.already,
                repeated + addend.repeated,
                rethreaded + addend.rethreaded,
                updated + addend.updated,
                conflicts + addend.conflicts,
                withdrawn + addend.withdrawn,
                leftOut + addend.leftOut,
                rejected + addend.rejected,
                orphaned + addend.orphaned,
                failed + addend.failed,
                others.plus(addend.others));
    }
}
