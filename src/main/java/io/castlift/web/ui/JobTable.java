package io.castlift.web.ui;

import io.castlift.catalog.Shows;
import io.castlift.imports.Progress;
import io.castlift.text.TextNormalizer;
import java.util.List;
import java.util.Map;

/** The view model of the job list fragment: jobs with the titles of their shows. */
public record JobTable(List<Progress> jobs, Map<Long, String> titles) {

    static JobTable of(List<Progress> jobs, Shows showService) {
        return new JobTable(
                jobs, showService.findTitles(jobs.stream().map(Progress::showId).toList()));
    }

    public String getShowTitle(Progress job) {
        return TextNormalizer.truncateText(titles.getOrDefault(job.showId(), "Show " + job.showId()), 120);
    }
}
