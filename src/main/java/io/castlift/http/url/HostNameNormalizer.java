package io.castlift.http.url;

import com.ibm.icu.text.IDNA;
import java.net.IDN;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * Converts host names to ASCII with UTS #46, like browsers. The JDK implements IDNA2003, which maps "straße" to the
 * different host "strasse".
 */
final class HostNameNormalizer {
    /** IDNA errors that browsers and DNS resolvers tolerate. */
    private static final Set<String> IGNORED_ERRORS = Set.of("LEADING_HYPHEN", "TRAILING_HYPHEN", "HYPHEN_3_4");

    private HostNameNormalizer() {}

    /** @throws IllegalArgumentException if {@code host} is not a valid host name */
    static String toAscii(String host) {
        if (StringUtils.isAsciiPrintable(host)) {
            return IDN.toASCII(host).toLowerCase(Locale.ROOT);
        }
        var idnaInfo = new IDNA.Info();
        StringBuilder ascii = IDNA.getUTS46Instance(
                        IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.CHECK_BIDI | IDNA.CHECK_CONTEXTJ)
                .nameToASCII(host, new StringBuilder(), idnaInfo);
        // Some characters map to a slash or an at sign, which would change the structure of the URL.
        if (idnaInfo.getErrors().stream().anyMatch(error -> !IGNORED_ERRORS.contains(error.name()))
                || !ascii.toString().matches("[\\w.-]+")) {
            throw new IllegalArgumentException("The host name " + host + " is not valid");
        }
        return ascii.toString();
    }
}
