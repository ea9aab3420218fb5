package io.castlift.imports.job;

import io.castlift.text.LowercaseEnum;

public enum JobKind implements LowercaseEnum {
    IMPORT,
    /**
     * Applies the changes in the show's source feed. It does not restore deleted episodes, and is never the show's
     * active import.
     */
    SYNC
}
