package io.castlift.imports.pipeline;

import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.JobTriggerScheduler;
import org.springframework.stereotype.Service;

/** Resumes, runs and cancels jobs on the caller's thread. */
@Service
public class JobControlService {
    private final ImportService importService;
    private final SliceRunner sliceRunner;
    private final FinishStep finishStep;
    private final JobTriggerScheduler triggerScheduler;

    JobControlService(
            ImportService importService,
            SliceRunner sliceRunner,
            FinishStep finishStep,
            JobTriggerScheduler triggerScheduler) {
        this.importService = importService;
        this.sliceRunner = sliceRunner;
        this.finishStep = finishStep;
        this.triggerScheduler = triggerScheduler;
    }

    /** Runs one slice if the job is stalled or continuing. Otherwise does nothing. */
    public Progress resumeJob(String jobId) {
        Progress progress = importService.get(jobId);
        if (!progress.stalled() && !progress.continuing()) {
            return progress;
        }
        sliceRunner.run(jobId, true);
        return importService.get(jobId);
    }

    /** Runs one slice, unless another run holds the show's lease or a retry is not yet due. */
    public void runSlice(String jobId) {
        sliceRunner.run(jobId, false);
    }

    /** Cancels a running job after its current chunk, if any, commits. Imported records are retained. */
    public Progress cancelJob(String jobId) {
        if (importService.get(jobId).isRunning()) {
            finishStep.cancelJob(jobId);
            triggerScheduler.triggerNow(jobId);
        }
        return importService.get(jobId);
    }
}
