-- Computes the generated column "key" of media_file, media_ref and media_archive, for index lookups by URL.
create function media_key(show_id bigint, url text) returns text language sql immutable parallel safe
    as $$ select md5(show_id::text || ' ' || url) $$;
