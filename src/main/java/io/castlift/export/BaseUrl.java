package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.error.ProblemCode;
import io.castlift.http.url.HttpUrl;
import org.apache.commons.lang3.StringUtils;
import org.springframework.web.util.UriUtils;

/**
 * The URL at which an export will be published. It ends in a slash and contains no character that requires HTML
 * escaping.
 */
public record BaseUrl(String url) {
    static final String FEED_FILE_NAME = "feed.xml";

    /** @throws RequestException if {@code text} is not a directory URL */
    public static BaseUrl parse(String text) {
        HttpUrl parsedUrl = HttpUrl.parse(text)
                .filter(directoryUrl -> directoryUrl.getUserInfo().isEmpty()
                        && !StringUtils.containsAny(text, "?#")
                        && !directoryUrl.getPath().endsWith(".xml"))
                .orElseThrow(() -> ProblemCode.INVALID_REQUEST.toException("export.invalid_base_url"));
        String url = parsedUrl.toUri().toString().replace("'", "%27").replace("&", "%26");
        return new BaseUrl(url.endsWith("/") ? url : url + "/");
    }

    public String getFeedUrl() {
        return resolvePath(FEED_FILE_NAME);
    }

    String resolvePath(String path) {
        return url + UriUtils.encodePath(path, UTF_8);
    }
}
