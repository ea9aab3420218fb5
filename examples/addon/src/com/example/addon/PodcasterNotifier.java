package com.example.addon;

import io.castlift.catalog.Html;
import io.castlift.catalog.Shows;
import io.castlift.imports.ImportEvent;
import io.castlift.imports.Progress;
import org.springframework.context.event.EventListener;

/** Recipe: notify the podcaster when an import ends. */
public class PodcasterNotifier {

    public interface Mailer {
        void send(String recipient, String text);
    }

    private final Shows shows;
    private final Mailer mailer;

    PodcasterNotifier(Shows shows, Mailer mailer) {
        this.shows = shows;
        this.mailer = mailer;
    }

    @EventListener
    void notifyOwner(ImportEvent.ImportCompleted event) {
        Progress job = event.progress();
        String owner = shows.get(job.showId(), Html.SAFE).fields().ownerEmail();
        if (owner != null) {
            mailer.send(
                    owner,
                    "Your import is " + job.status().code() + ": "
                            + (job.errorDetail() != null ? job.errorDetail() : job.summary()));
        }
    }
}
