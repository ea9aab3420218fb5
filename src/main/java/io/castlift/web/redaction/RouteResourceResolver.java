package io.castlift.web.redaction;

import io.castlift.catalog.EpisodeService;
import io.castlift.imports.ImportService;
import io.castlift.media.MediaService;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;
import org.springframework.util.NumberUtils;
import org.springframework.web.servlet.HandlerMapping;

/** Finds the show that owns the resource in the path of a request. */
@Component
public class RouteResourceResolver {
    /** @param collection the path segment before {@code id}: shows, episodes, imports or media */
    public record RouteResource(String collection, String id) {}

    private static final Pattern RESOURCE_ROUTE =
            Pattern.compile("(?:/ui)?/(shows|episodes|imports|media)/\\{(\\w+)}.*");

    private final EpisodeService episodeService;
    private final ImportService importService;
    private final MediaService mediaService;

    RouteResourceResolver(EpisodeService episodeService, ImportService importService, MediaService mediaService) {
        this.episodeService = episodeService;
        this.importService = importService;
        this.mediaService = mediaService;
    }

    public static Optional<RouteResource> findResource(HttpServletRequest request) {
        Matcher route = RESOURCE_ROUTE.matcher(
                String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE)));
        return route.matches()
                        && request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE)
                                instanceof Map<?, ?> variables
                ? Optional.of(new RouteResource(route.group(1), String.valueOf(variables.get(route.group(2)))))
                : Optional.empty();
    }

    /** Parses a numeric id as Spring parses the controller's argument. Returns empty for a malformed id. */
    public Optional<Long> findShowId(RouteResource resource) {
        try {
            return switch (resource.collection()) {
                case "shows" -> Optional.of(NumberUtils.parseNumber(resource.id(), Long.class));
                case "episodes" -> episodeService.findShowId(NumberUtils.parseNumber(resource.id(), Long.class));
                case "media" -> mediaService.findShowId(NumberUtils.parseNumber(resource.id(), Long.class));
                default -> importService.findShowId(resource.id());
            };
        } catch (NumberFormatException _) {
            return Optional.empty();
        }
    }
}
