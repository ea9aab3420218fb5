-- The web UI's wording of error_detail. Null if the two are equal.
alter table import_job add column error_display_text text;
