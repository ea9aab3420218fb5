package io.castlift.imports.job;

import io.castlift.source.WarningCode;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A stored warning: its occurrence count and its first detail. */
public record CountedWarning(WarningCode code, int count, String detail) {

    /** Returns a copy of {@code warnings} with this warning's count added under its code. */
    public List<CountedWarning> mergeInto(List<CountedWarning> warnings) {
        if (count == 0) {
            return warnings;
        }
        Map<WarningCode, CountedWarning> byCode = new EnumMap<>(WarningCode.class);
        warnings.forEach(warning -> byCode.put(warning.code, warning));
        byCode.merge(
                code,
                this,
                (existing, added) -> new CountedWarning(code, existing.count + added.count, existing.detail));
        return List.copyOf(byCode.values());
    }
}
