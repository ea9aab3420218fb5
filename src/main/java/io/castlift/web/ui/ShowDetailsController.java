package io.castlift.web.ui;

import io.castlift.catalog.Html;
import io.castlift.catalog.RedactedEditService;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import io.castlift.source.ShowFields;
import io.castlift.tenant.CustomerPrincipal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;
import tools.jackson.databind.json.JsonMapper;

/** Serves the details page of a show: its fields, conflicts and settings. */
@Controller
@RequestMapping("/ui/shows/{id}")
class ShowDetailsController {
    private final RedactedEditService redactedEdits;
    private final Shows showService;
    private final ShowHeaderModel showHeader;
    private final ImageUrlResolver imageUrlResolver;
    private final ConflictPresenter conflictPresenter;
    private final JsonMapper jsonMapper;

    ShowDetailsController(
            Shows showService,
            ShowHeaderModel showHeader,
            ImageUrlResolver imageUrlResolver,
            ConflictPresenter conflictPresenter,
            JsonMapper jsonMapper,
            RedactedEditService redactedEdits) {
        this.redactedEdits = redactedEdits;
        this.showService = showService;
        this.showHeader = showHeader;
        this.imageUrlResolver = imageUrlResolver;
        this.conflictPresenter = conflictPresenter;
        this.jsonMapper = jsonMapper;
    }

    @GetMapping("/details")
    String showDetails(@PathVariable long id, Model model) {
        ShowView show = showHeader.addToModel(model, id);
        ShowFields fields = show.fields();
        model.addAttribute("hashInputs", FormDiff.buildHashInputs(jsonMapper.valueToTree(show)))
                .addAttribute("description", imageUrlResolver.renderShowNotes(id, fields.description(), fields.link()))
                .addAttribute("descriptionEditable", FormDiff.isEditableLength(fields.description()))
                .addAttribute("categories", String.join("\n", fields.categories()))
                .addAttribute("conflicts", conflictPresenter.buildRows(fields, show.conflicts(), fields.link()));
        return "details";
    }

    @PostMapping("/details")
    String updateShow(
            @PathVariable long id,
            @RequestParam Map<String, String> fields,
            RedirectAttributes redirectAttributes,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        Map<String, Object> changes = FormDiff.extractChanges(
                redactedEdits.restoreShowChanges(id, fields, Html.RAW),
                jsonMapper.valueToTree(showService.get(id, Html.RAW)));
        showService.update(id, changes, Html.RAW, customer);
        redirectAttributes.addFlashAttribute("notice", changes.isEmpty() ? "Nothing was changed." : "Saved.");
        return "redirect:/ui/shows/" + id + "/details";
    }

    @PostMapping("/conflicts")
    String resolveConflict(
            @PathVariable long id,
            ConflictPresenter.Choice choice,
            RedirectAttributes redirectAttributes,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        ShowView show = showService.get(id, Html.RAW);
        showService.update(
                id,
                conflictPresenter.buildResolutionPatch(show.fields(), show.conflicts(), choice),
                Html.RAW,
                customer);
        redirectAttributes.addFlashAttribute("notice", choice.getConfirmationMessage());
        return "redirect:/ui/shows/" + id + "/details";
    }

    @PostMapping("/delete")
    String deleteShow(@PathVariable long id, RedirectAttributes redirectAttributes) {
        showService.delete(id);
        redirectAttributes.addFlashAttribute("notice", "The show is deleted.");
        return "redirect:/ui/shows";
    }
}
