package io.castlift.source.rss;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** WordPress limits the number of posts in a feed, and serves older ones at {@code ?paged=N} without linking to them. */
final class WordPressPagination {
    private static final Pattern PAGED_PARAMETER = Pattern.compile("paged=(\\d{0,6})");

    private WordPressPagination() {}

    /** @param pageIndex the zero-based index of the page at {@code url} within the import */
    static Optional<HttpUrl> getNextPageUrl(HttpUrl url, int pageIndex) {
        int pageNumber = pageIndex + 1;
        List<String> query = new ArrayList<>();
        for (String parameter : StringUtils.split(requireNonNullElse(url.toUri().getRawQuery(), ""), '&')) {
            Matcher paged = PAGED_PARAMETER.matcher(parameter);
            if (paged.matches()) {
                pageNumber = Math.max(pageNumber, NumberUtils.toInt(paged.group(1)));
            } else {
                query.add(parameter);
            }
        }
        query.add("paged=" + (pageNumber + 1));
        return url.resolve("?" + String.join("&", query));
    }
}
