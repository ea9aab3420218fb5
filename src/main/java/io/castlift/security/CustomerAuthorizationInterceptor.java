package io.castlift.security;

import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.text.TextNormalizer;
import io.castlift.web.api.CurrentRequest;
import io.castlift.web.redaction.RouteResourceResolver;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/**
 * The allowlist of endpoints and pages for a show token. Any other is rejected, so a new one is operator-only until it
 * is added here. A resource of another show gets the same response as a nonexistent one.
 */
@Component
@ConditionalOnWebApplication
class CustomerAuthorizationInterceptor implements HandlerInterceptor {
    /** An endpoint without a resource id in its path accesses no show, or calls {@link CustomerPrincipal#restrictShowId}. */
    private static final Set<String> ALLOWED_ENDPOINTS = Set.of("""
            GET /shows/{id}, PATCH /shows/{id}, GET /shows/{id}/series, GET /shows/{id}/people,
            GET /shows/{id}/episodes, POST /shows/{id}/episodes, POST /shows/{id}/publish,
            GET /shows/{id}/import, POST /shows/{id}/import, POST /shows/{id}/import/resume, POST /shows/{id}/sync,
            GET /shows/{id}/media, POST /shows/{id}/media, GET /shows/{id}/media/files, DELETE /shows/{id}/media/archived,
            GET /shows/{id}/verify, POST /shows/{id}/verify,
            GET /shows/{id}/feed.xml, GET /shows/{id}/export.zip, GET /shows/{id}/export, GET /shows/{id}/move,
            GET /ui/shows/{id}, POST /ui/shows/{id}/sync, GET /ui/shows/{id}/episodes, POST /ui/shows/{id}/publish,
            GET /ui/shows/{id}/series, GET /ui/shows/{id}/people, GET /ui/shows/{id}/comments,
            GET /ui/shows/{id}/details, POST /ui/shows/{id}/details, POST /ui/shows/{id}/conflicts,
            GET /ui/shows/{id}/files, POST /ui/shows/{id}/files, GET /ui/shows/{id}/export, POST /ui/shows/{id}/export,
            POST /ui/shows/{id}/files/restore, POST /ui/shows/{id}/files/delete-archived,
            GET /ui/shows/{id}/check, POST /ui/shows/{id}/check,
            GET /episodes/{id}, PATCH /episodes/{id}, DELETE /episodes/{id}, GET /episodes/{id}/comments,
            GET /ui/episodes/{id}, POST /ui/episodes/{id}, POST /ui/episodes/{id}/conflicts, POST /ui/episodes/{id}/delete,
            GET /imports/{job_id}, GET /imports/{job_id}/items, GET /imports/{job_id}/items.csv,
            POST /imports/{job_id}/resume, POST /imports/{job_id}/cancel, POST /imports/{job_id}/undo,
            GET /ui/imports/{jobId}, GET /ui/imports/{jobId}/progress,
            POST /ui/imports/{jobId}/resume, POST /ui/imports/{jobId}/cancel, POST /ui/imports/{jobId}/undo,
            GET /media/{id}, POST /media/{id}/restore,
            GET /shows, GET /imports, POST /previews, POST /feed-lookups, GET /sources, GET /v3/api-docs,
            GET /, GET /ui, GET /ui/**, GET /ui/shows, GET /ui/imports, GET /ui/import, POST /ui/import, POST /ui/import/preview""".split(",\\s+", -1));

    private final RouteResourceResolver resourceResolver;

    CustomerAuthorizationInterceptor(RouteResourceResolver resourceResolver) {
        this.resourceResolver = resourceResolver;
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        CustomerPrincipal customer = CurrentRequest.findCustomer();
        if (customer == null || request.getDispatcherType() == DispatcherType.ERROR) {
            return true;
        }
        String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
        String endpoint = method + " " + request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
        var routeResource = RouteResourceResolver.findResource(request);
        // An endpoint with a path variable is denied unless the owner of its resource can be checked.
        if (!ALLOWED_ENDPOINTS.contains(endpoint) || (endpoint.contains("{") && routeResource.isEmpty())) {
            throw ProblemCode.FORBIDDEN.toException("tenant.operator_route");
        }
        routeResource.ifPresent(resource -> {
            if (resourceResolver.findShowId(resource).filter(customer::ownsShow).isEmpty()) {
                throw createNotFoundException(resource.collection(), TextNormalizer.truncateText(resource.id(), 40));
            }
        });
        return true;
    }

    private static RequestException createNotFoundException(String collection, String id) {
        return switch (collection) {
            case "shows" -> ProblemCode.SHOW_NOT_FOUND.toException("tenant.resource_not_found", "show", id);
            case "episodes" -> ProblemCode.EPISODE_NOT_FOUND.toException("tenant.resource_not_found", "episode", id);
            case "imports" -> ProblemCode.IMPORT_NOT_FOUND.toException("tenant.resource_not_found", "import", id);
            default -> ProblemCode.MEDIA_NOT_FOUND.toException("tenant.resource_not_found", "media file", id);
        };
    }
}
