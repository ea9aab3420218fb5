package io.castlift.web.ui;

import io.castlift.catalog.CommentRepository;
import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.EpisodeView;
import io.castlift.catalog.Html;
import io.castlift.catalog.RedactedEditService;
import io.castlift.catalog.ShowContentService;
import io.castlift.catalog.StoredMediaLookup;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.EpisodeFields;
import io.castlift.source.Tag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;
import tools.jackson.databind.json.JsonMapper;

@Controller
@RequestMapping("/ui/episodes/{id}")
class EpisodePageController {

    /** A comment or a tag, with its indentation depth. */
    public record TreeNode<T>(int depth, T value) {}

    private static final int MAX_INDENT_DEPTH = 4;
    private static final int MAX_TAGS = 300;

    private final RedactedEditService redactedEdits;
    private final EpisodeService episodeService;
    private final ShowHeaderModel showHeader;
    private final ShowContentService contentService;
    private final StoredMediaLookup storedMediaLookup;
    private final ImageUrlResolver imageUrlResolver;
    private final ConflictPresenter conflictPresenter;
    private final JsonMapper jsonMapper;

    EpisodePageController(
            EpisodeService episodeService,
            ShowHeaderModel showHeader,
            ShowContentService contentService,
            StoredMediaLookup storedMediaLookup,
            ImageUrlResolver imageUrlResolver,
            ConflictPresenter conflictPresenter,
            JsonMapper jsonMapper,
            RedactedEditService redactedEdits) {
        this.redactedEdits = redactedEdits;
        this.episodeService = episodeService;
        this.showHeader = showHeader;
        this.contentService = contentService;
        this.storedMediaLookup = storedMediaLookup;
        this.imageUrlResolver = imageUrlResolver;
        this.conflictPresenter = conflictPresenter;
        this.jsonMapper = jsonMapper;
    }

    @GetMapping
    String showEpisode(@PathVariable long id, @RequestParam @Nullable String cursor, Model model) {
        EpisodeView episode = episodeService.get(id, Html.RAW);
        EpisodeFields fields = episode.fields();
        showHeader.addToModel(model, episode.showId());
        CursorPage<CommentRepository.Comment> commentPage =
                contentService.listComments(id, new CursorPageRequest(500, cursor), Html.SAFE);
        String storedAudioUrl =
                storedMediaLookup.findLinksByEpisodeId(List.of(episode)).getOrDefault(id, List.of()).stream()
                        .filter(mediaLink -> mediaLink.sourceUrl().equals(fields.enclosureUrl()))
                        .map(StoredMediaLookup.StoredMediaLink::url)
                        .findFirst()
                        .orElse(null);
        model.addAttribute("episode", episode)
                .addAttribute("storedAudioUrl", storedAudioUrl)
                .addAttribute("artwork", imageUrlResolver.resolveDisplayUrl(episode.showId(), fields.imageUrl()))
                .addAttribute(
                        "safeNotes",
                        imageUrlResolver.renderShowNotes(
                                episode.showId(), fields.body(), fields.findShowNotesBaseUrl()))
                .addAttribute("notesEditable", FormDiff.isEditableLength(fields.body()))
                .addAttribute(
                        "hasSeparateDescription",
                        fields.description() != null
                                && !fields.description().equals(fields.body())
                                && FormDiff.isEditableLength(fields.body() + fields.description()))
                .addAttribute("series", contentService.findSeriesTitles(episode.seriesIds()))
                .addAttribute("people", contentService.findPersonNames(episode.personIds()))
                .addAttribute("comments", buildCommentThreads(commentPage.items()))
                .addAttribute("pager", Pager.of(commentPage, episode.commentCount(), "comment", "comments"))
                .addAttribute("tags", flattenTree(fields.tags(), Tag::children, MAX_TAGS))
                .addAttribute(
                        "conflicts",
                        conflictPresenter.buildRows(fields, episode.conflicts(), fields.findShowNotesBaseUrl()))
                .addAttribute("hashInputs", FormDiff.buildHashInputs(jsonMapper.valueToTree(fields)));
        return "episode";
    }

    @PostMapping
    String updateEpisode(
            @PathVariable long id, @RequestParam Map<String, String> fields, RedirectAttributes redirectAttributes) {
        Map<String, Object> changes = FormDiff.extractChanges(
                redactedEdits.restoreEpisodeChanges(id, fields, Html.RAW),
                jsonMapper.valueToTree(episodeService.get(id, Html.RAW).fields()));
        episodeService.update(id, changes, Html.RAW);
        redirectAttributes.addFlashAttribute("notice", changes.isEmpty() ? "Nothing was changed." : "Saved.");
        return "redirect:/ui/episodes/" + id;
    }

    @PostMapping("/conflicts")
    String resolveConflict(
            @PathVariable long id, ConflictPresenter.Choice choice, RedirectAttributes redirectAttributes) {
        EpisodeView episode = episodeService.get(id, Html.RAW);
        episodeService.update(
                id, conflictPresenter.buildResolutionPatch(episode.fields(), episode.conflicts(), choice), Html.RAW);
        redirectAttributes.addFlashAttribute("notice", choice.getConfirmationMessage());
        return "redirect:/ui/episodes/" + id;
    }

    @PostMapping("/delete")
    String deleteEpisode(@PathVariable long id, RedirectAttributes redirectAttributes) {
        long showId = episodeService.get(id, Html.RAW).showId();
        episodeService.delete(id);
        redirectAttributes.addFlashAttribute("notice", "The episode is deleted.");
        return "redirect:/ui/shows/" + showId + "/episodes";
    }

    private static List<TreeNode<CommentRepository.Comment>> buildCommentThreads(
            List<CommentRepository.Comment> comments) {
        Set<Long> commentIds =
                comments.stream().map(CommentRepository.Comment::id).collect(Collectors.toSet());
        Map<Long, List<CommentRepository.Comment>> repliesByParentId = comments.stream()
                .collect(Collectors.groupingBy(
                        comment -> comment.parentId() != null && commentIds.contains(comment.parentId())
                                ? comment.parentId()
                                : 0L));
        return flattenTree(
                repliesByParentId.getOrDefault(0L, List.of()),
                comment -> repliesByParentId.getOrDefault(comment.id(), List.of()),
                comments.size());
    }

    private static <T> List<TreeNode<T>> flattenTree(List<T> roots, Function<T, List<T>> getChildren, int maxSize) {
        List<TreeNode<T>> flattenedNodes = new ArrayList<>();
        Deque<TreeNode<T>> stack = new ArrayDeque<>(
                roots.stream().map(value -> new TreeNode<>(0, value)).toList());
        while (!stack.isEmpty() && flattenedNodes.size() < maxSize) {
            TreeNode<T> node = stack.pop();
            flattenedNodes.add(node);
            List<T> childValues = getChildren.apply(node.value());
            for (int i = childValues.size() - 1; i >= 0; i--) {
                stack.push(new TreeNode<>(Math.min(MAX_INDENT_DEPTH, node.depth() + 1), childValues.get(i)));
            }
        }
        return flattenedNodes;
    }
}
