package io.castlift.checklist;

import io.castlift.catalog.Html;
import io.castlift.catalog.Shows;
import io.swagger.v3.oas.annotations.Operation;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class MoveController {
    private final ChecklistService checklistService;
    private final Shows showService;

    MoveController(ChecklistService checklistService, Shows showService) {
        this.checklistService = checklistService;
        this.showService = showService;
    }

    @Operation(summary = "Read the show's checklist: the state of each step of its move, and the next step")
    @GetMapping("/shows/{id}/move")
    MoveChecklist getMove(@PathVariable long id) {
        return checklistService.buildChecklist(showService.get(id, Html.RAW));
    }
}
