package io.castlift.imports.job;

import io.castlift.text.LowercaseEnum;

public enum JobStatus implements LowercaseEnum {
    RUNNING,
    COMPLETE,
    FAILED,
    CANCELLED
}
