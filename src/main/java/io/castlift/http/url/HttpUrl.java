package io.castlift.http.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.castlift.text.TextNormalizer;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** An http or https URL, parsed leniently from user input. {@link #toString()} never includes its credentials. */
public final class HttpUrl {

    public static final int MAX_LENGTH = 8_000;

    private static final Pattern PODCAST_SCHEME_PATTERN =
            Pattern.compile("(?i)^(?:feed|itpc|pcast|podcast):(?://)?(?=(https?://)?)");
    private static final Pattern URL_PATTERN = Pattern.compile(
            "(?is)(https?)://(?:([^/?#]*)@)?(\\[[0-9a-f:.]+]|[^\\s/?#:@\\[\\]\\\\<>\"%|^{}`]+)(?::(\\d{0,5}))?([/?][^#]*)?(?:#.*)?");
    private static final Pattern SCHEME_PATTERN = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:");
    private static final Pattern ILLEGAL_CHARACTER_PATTERN =
            Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%.~!$&'()*+,;=:@/?-]");
    private static final Pattern ESCAPED_AMPERSAND_PATTERN = Pattern.compile("&(?:amp;|#0*38;|#x0*26;)++");
    private final String scheme;
    private final @Nullable String userInfo;
    private final String host;
    private final int port;
    private final String pathAndQuery;
    private final URI uri;

    private HttpUrl(String scheme, @Nullable String userInfo, String host, int port, String pathAndQuery) {
        this.scheme = scheme;
        this.userInfo = userInfo;
        this.host = host;
        this.port = port;
        this.pathAndQuery = pathAndQuery;
        this.uri = URI.create(getOrigin() + (pathAndQuery.startsWith("/") ? "" : "/") + percentEncode(pathAndQuery));
    }

    /** Parses {@code text}, which may have a {@code feed:} or {@code itpc:} scheme, spaces or non-ASCII characters. */
    public static Optional<HttpUrl> parse(@Nullable String text) {
        if (text == null || text.length() > MAX_LENGTH || text.indexOf(0) >= 0) {
            return Optional.empty();
        }
        Matcher matcher = URL_PATTERN.matcher(PODCAST_SCHEME_PATTERN
                .matcher(text.strip())
                .replaceFirst(match -> match.group(1) == null ? "http://" : ""));
        if (!matcher.matches()) {
            return Optional.empty();
        }
        try {
            var parsedUrl = new HttpUrl(
                    matcher.group(1).toLowerCase(Locale.ROOT),
                    TextNormalizer.toStorable(matcher.group(2)),
                    HostNameNormalizer.toAscii(matcher.group(3)),
                    TextNormalizer.toStorable(matcher.group(4)) == null ? -1 : Integer.parseInt(matcher.group(4)),
                    requireNonNullElse(matcher.group(5), ""));
            return parsedUrl.port <= 65_535 && parsedUrl.toUri().getRawAuthority() != null
                    ? Optional.of(parsedUrl)
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** Returns whether {@code text} is an http(s) URL with a host. Much cheaper than {@link #parse}. */
    public static boolean isAbsolute(String text) {
        int hostIndex = text.regionMatches(true, 0, "https://", 0, 8)
                ? 8
                : text.regionMatches(true, 0, "http://", 0, 7) ? 7 : text.length();
        return hostIndex < text.length()
                && (Character.isLetterOrDigit(text.charAt(hostIndex)) || text.charAt(hostIndex) == '[');
    }

    /** Redacts {@code url} for display, also if it is relative or malformed, since it can still contain a password. */
    public static @Nullable String redactUrl(@Nullable String url) {
        return url == null
                ? null
                : parse(url)
                        .map(HttpUrl::toString)
                        .orElseGet(() -> QuerySecretDetector.maskSecrets(TextNormalizer.truncateText(url, MAX_LENGTH)
                                .replaceFirst("^([^@]*?:/+)?[^@]*@", "$1")));
    }

    /** Redacts a file's {@code url} for display. Only query values with a secret parameter name are masked. */
    public static String redactFileUrl(String url) {
        return parse(url)
                .map(fileUrl -> fileUrl.getOrigin() + QuerySecretDetector.maskNamedSecrets(fileUrl.pathAndQuery))
                .orElseGet(() -> requireNonNull(redactUrl(url)));
    }

    /** Returns the query's secrets verbatim, each with its parameter name, such as {@code token=abc}. */
    public List<String> getSecretParameters() {
        return QuerySecretDetector.findSecretParameters(pathAndQuery);
    }

    /** Returns the user and password verbatim. */
    public Optional<String> getUserInfo() {
        return Optional.ofNullable(userInfo);
    }

    /** Returns the host with any non-default port and without {@code www.}, for comparing the hosts of two URLs. */
    public String getNormalizedHost() {
        return getAuthority().replaceAll("^www\\.|:(?:80|443)$", "");
    }

    /** Returns whether displaying {@code url} would expose a password or token. */
    public static boolean hasSecret(String url) {
        return QuerySecretDetector.hasSecretParameterName(url)
                || parse(url).filter(parsedUrl -> parsedUrl.userInfo != null).isPresent();
    }

    /** Unescapes the ampersands in {@code url}, which feeds often escape twice. */
    public static String unescapeAmpersands(String url) {
        return url.indexOf(';') < 0
                ? url
                : ESCAPED_AMPERSAND_PATTERN.matcher(url).replaceAll("&");
    }

    /** Resolves {@code link} against this URL. Credentials are inherited only within the same origin. */
    public Optional<HttpUrl> resolve(String link) {
        String reference = link.strip();
        Optional<HttpUrl> target;
        if (SCHEME_PATTERN.matcher(reference).lookingAt()) {
            target = parse(reference);
        } else if (reference.startsWith("//")) {
            target = parse(scheme + ":" + reference);
        } else {
            String relative = percentEncode(reference.replaceFirst("(?s)#.*", ""));
            String path = toUri().getRawPath();
            target = relative.isEmpty()
                    ? Optional.of(this)
                    : parse(
                            relative.startsWith("?")
                                    ? getOrigin() + path + relative
                                    : toUri().resolve(relative.startsWith("/") ? relative : "./" + relative)
                                            .toString());
        }
        return target.map(resolvedUrl -> resolvedUrl.withCredentialsOf(this));
    }

    /**
     * Returns this URL with the credentials of {@code sourceUrl}, if it has the same origin or is its upgrade to https.
     */
    public HttpUrl withCredentialsOf(HttpUrl sourceUrl) {
        return userInfo == null && canInheritSecretsFrom(sourceUrl)
                ? new HttpUrl(scheme, sourceUrl.userInfo, host, port, pathAndQuery)
                : this;
    }

    /** Replaces masked query values and path segments with those of {@code sourceUrl}, if its secrets may be inherited. */
    public HttpUrl withQuerySecretsOf(HttpUrl sourceUrl) {
        return canInheritSecretsFrom(sourceUrl)
                ? new HttpUrl(
                        scheme,
                        userInfo,
                        host,
                        port,
                        QuerySecretDetector.restoreSecrets(pathAndQuery, sourceUrl.pathAndQuery))
                : this;
    }

    public boolean isMasked() {
        return QuerySecretDetector.isMasked(pathAndQuery);
    }

    private boolean canInheritSecretsFrom(HttpUrl sourceUrl) {
        boolean isHttpsUpgrade = port < 0 && sourceUrl.port < 0 && scheme.equals("https");
        boolean sameOrigin = scheme.equals(sourceUrl.scheme) && getEffectivePort() == sourceUrl.getEffectivePort();
        return host.equals(sourceUrl.host) && (sameOrigin || isHttpsUpgrade);
    }

    public String getHost() {
        return host;
    }

    /** Returns the percent-decoded path. */
    public String getPath() {
        return TextNormalizer.percentDecode(toUri().getRawPath());
    }

    /** Returns the request URI: percent-encoded, and without the user and password. */
    public URI toUri() {
        return uri;
    }

    /** Returns the {@code Authorization} header value for the URL's user and password. */
    public Optional<String> toAuthorizationHeader() {
        return Optional.ofNullable(userInfo)
                .map(user -> TextNormalizer.percentDecode(user) + (user.contains(":") ? "" : ":"))
                .map(credentials -> "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }

    /** Returns the complete URL including credentials, for storage only. */
    public String toUnredactedString() {
        return scheme + "://" + (userInfo == null ? "" : userInfo + "@") + getAuthority() + pathAndQuery;
    }

    /** Returns the first 8 bytes of the SHA-256 of {@link #toUri}, by which tables reference a feed. */
    public long computeHash() {
        return ByteBuffer.wrap(DigestUtils.sha256(toUri().toString())).getLong();
    }

    /** Returns the URL without its user and password, and with long or secret-named query values masked. */
    @Override
    public String toString() {
        return getOrigin() + QuerySecretDetector.maskSecrets(pathAndQuery);
    }

    /** Returns the scheme, host and port. */
    public String getOrigin() {
        return scheme + "://" + getAuthority();
    }

    private String getAuthority() {
        return port < 0 ? host : host + ":" + port;
    }

    private int getEffectivePort() {
        return port >= 0 ? port : scheme.equals("https") ? 443 : 80;
    }

    private static String percentEncode(String text) {
        return ILLEGAL_CHARACTER_PATTERN
                .matcher(text)
                .replaceAll(match -> HexFormat.of()
                        .withPrefix("%")
                        .withUpperCase()
                        .formatHex(match.group().getBytes(UTF_8)));
    }
}
