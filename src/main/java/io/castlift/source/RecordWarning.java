package io.castlift.source;

/** A warning about one record, stored in its ledger row. */
public record RecordWarning(WarningCode code, String message) {}
