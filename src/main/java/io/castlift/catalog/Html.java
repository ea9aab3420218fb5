package io.castlift.catalog;

import io.castlift.source.EpisodeFields;
import io.castlift.source.ShowFields;
import io.castlift.text.LowercaseEnum;

/** Whether show notes are returned sanitized or raw. */
public enum Html implements LowercaseEnum {
    SAFE,
    /** Unsanitized, as received. Never embed it in an HTML page. */
    RAW;

    EpisodeFields applyTo(EpisodeFields fields) {
        return this == RAW ? fields : fields.withSafeHtml();
    }

    ShowFields applyTo(ShowFields fields) {
        return this == RAW ? fields : fields.withSafeHtml();
    }
}
