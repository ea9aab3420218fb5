package io.castlift.cutover;

import io.castlift.cutover.rules.Finding;
import io.castlift.error.ProblemCode;
import io.castlift.web.api.ContextPathUris;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

@RestController
class CutoverController {
    /**
     * @param accept the finding codes that the caller has accepted
     * @param acceptFindings the keys of single findings that the caller has accepted
     */
    record CheckRequest(
            @Nullable String newFeedUrl,
            @Nullable List<Finding.@Nullable Code> accept,
            @Nullable List<@Nullable String> acceptFindings) {
        Set<String> toAcceptedCodesAndKeys() {
            return Stream.concat(
                            Stream.ofNullable(accept)
                                    .flatMap(List::stream)
                                    .filter(Objects::nonNull)
                                    .map(Finding.Code::code),
                            Stream.ofNullable(acceptFindings)
                                    .flatMap(List::stream)
                                    .filter(Objects::nonNull))
                    .collect(Collectors.toSet());
        }
    }

    private static final Pattern RESPOND_ASYNC = Pattern.compile("(?i)(?:^|,)\\s*respond-async\\s*(?:$|[,;])");

    private final CutoverCheckService checkService;

    CutoverController(CutoverCheckService checkService) {
        this.checkService = checkService;
    }

    @Operation(summary = "Compare the new platform's feed with the old one, and say whether the move is safe")
    @ApiResponse(responseCode = "200", description = "The verdict", useReturnTypeSchema = true)
    @ApiResponse(
            responseCode = "202",
            description = "With 'Prefer: respond-async': the check has started",
            useReturnTypeSchema = true)
    @PostMapping("/shows/{id}/verify")
    ResponseEntity<Verdict> verify(
            @PathVariable long id,
            @RequestBody CheckRequest request,
            @RequestHeader(name = "Prefer", defaultValue = "") String prefer)
            throws InterruptedException {
        Verdict startedCheck = checkService.startCheck(id, request.newFeedUrl(), request.toAcceptedCodesAndKeys());
        return RESPOND_ASYNC.matcher(prefer).find()
                ? ResponseEntity.accepted()
                        .header("Preference-Applied", "respond-async")
                        .location(ContextPathUris.of("/shows/" + id + "/verify"))
                        .body(startedCheck)
                : ResponseEntity.ok(checkService.awaitVerdict(startedCheck));
    }

    @Operation(summary = "Read the show's latest check: its progress, or its verdict")
    @GetMapping("/shows/{id}/verify")
    Verdict getVerdict(@PathVariable long id) {
        return checkService
                .findLatest(id)
                .orElseThrow(() -> ProblemCode.CHECK_NOT_FOUND.toException("cutover.check_not_found", id));
    }
}
