package com.example.addon;

import io.castlift.catalog.Shows;
import io.castlift.feed.FeedBulkImporter;
import java.util.Map;
import org.springframework.transaction.annotation.Transactional;

/** Recipe: import a back catalogue when a podcaster signs up. */
public class BackCatalogue {

    private final Shows shows;
    private final FeedBulkImporter importer;

    BackCatalogue(Shows shows, FeedBulkImporter importer) {
        this.shows = shows;
        this.importer = importer;
    }

    /** Returns the job id immediately. The import runs in the background, on any node. */
    @Transactional
    public String signUp(String email, String feedUrl) {
        long showId = shows.create(Map.of("owner_email", email)).id();
        return importer.startImport(showId, feedUrl).progress().jobId();
    }
}
