package io.castlift.text;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses time zone names. */
final class ZoneNames {

    // CST and BST are ambiguous, and are resolved as in RFC 822 and British usage. The ambiguous IST is omitted.
    private static final Map<String, ZoneOffset> OFFSETS_BY_ABBREVIATION = parseOffsetTable("""
            +00:00 z ut utc gmt wet
            +01:00 cet bst west mez met wat
            +02:00 cest eet mesz mest sast cat
            +03:00 eest msk eat idt
            +07:00 wib ict
            +08:00 awst hkt sgt pht
            +09:00 jst kst
            +09:30 acst
            +10:00 aest
            +10:30 acdt
            +11:00 aedt
            +12:00 nzst
            +13:00 nzdt
            -02:00 brst
            -02:30 ndt
            -03:00 adt brt art
            -03:30 nst
            -04:00 edt
            -05:00 est cdt
            -06:00 cst mdt
            -07:00 mst pdt
            -08:00 pst akdt
            -09:00 akst
            -10:00 hst
            """);

    private static final Map<String, String> REGIONS_BY_ABBREVIATION = Map.of(
            "et", "America/New_York", "ct", "America/Chicago", "mt", "America/Denver", "pt", "America/Los_Angeles");

    private ZoneNames() {}

    static @Nullable ZoneId parseZone(String zoneName) {
        String name = zoneName.toLowerCase(Locale.ROOT);
        String region = zoneName.contains("/") ? zoneName : REGIONS_BY_ABBREVIATION.get(name);
        return region == null ? OFFSETS_BY_ABBREVIATION.get(name) : ZoneId.of(region);
    }

    private static Map<String, ZoneOffset> parseOffsetTable(String table) {
        Map<String, ZoneOffset> offsetsByName = new HashMap<>();
        table.lines()
                .map(line -> List.of(line.split(" ", -1)))
                .forEach(tokens -> tokens.subList(1, tokens.size())
                        .forEach(name -> offsetsByName.put(name, ZoneOffset.of(tokens.getFirst()))));
        return offsetsByName;
    }
}
