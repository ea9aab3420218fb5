package io.castlift.testing;

import io.castlift.imports.ImportHook;
import io.castlift.imports.Progress;
import io.castlift.source.ImportOptions;
import java.util.List;
import java.util.function.BiConsumer;

/** Import hook that forwards each call to a test callback. Registered only by {@link TestApplication}. */
public class TestImportHook implements ImportHook {
    /** Called with the job id and a description of the call, inside the import transaction. */
    public volatile BiConsumer<String, String> onCall = (jobId, call) -> {};

    @Override
    public void started(Progress progress) {
        onCall.accept(progress.jobId(), "started");
    }

    @Override
    public void imported(String jobId, List<Long> episodeIds) {
        onCall.accept(jobId, "imported " + episodeIds.size());
    }

    @Override
    public void ended(Progress progress, ImportOptions options) {
        onCall.accept(progress.jobId(), "ended " + progress.status().code());
    }
}
