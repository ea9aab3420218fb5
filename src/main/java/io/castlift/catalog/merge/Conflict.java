package io.castlift.catalog.merge;

import org.jspecify.annotations.Nullable;

/** A field that was edited locally and has also changed at the source. The edited value is the stored one. */
public record Conflict(String field, @Nullable Object sourceValue) {}
