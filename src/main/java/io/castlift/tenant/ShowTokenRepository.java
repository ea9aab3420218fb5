package io.castlift.tenant;

import static org.apache.commons.codec.digest.DigestUtils.sha256Hex;

import io.castlift.tenant.ShowTokenService.IssuedToken;
import io.castlift.tenant.ShowTokenService.TokenRequest;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the hashes of show tokens and of their link codes. */
@Repository
class ShowTokenRepository {
    private final JdbcClient jdbc;

    ShowTokenRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Also replaces the show's quotas and deletes its expired tokens. Returns empty if the show does not exist. */
    Optional<IssuedToken> insertToken(long showId, String token, String linkCode, TokenRequest request) {
        return jdbc.sql("""
                with updated_show as (
                    update show set had_token = true, max_episodes = ?::int, max_media_bytes = ?::bigint where id = ? returning id),
                expired_token as (delete from show_token where show_id = (select id from updated_show) and expires_at < now())
                insert into show_token (show_id, token_hash, link_hash, expires_at, return_url)
                select id, ?, ?, now() + ? * interval '1 second', ?::text from updated_show returning id, expires_at
                """)
                .param(request.maxEpisodes())
                .param(request.maxMediaBytes())
                .params(showId, sha256Hex(token), sha256Hex(linkCode), request.resolveLifetimeSeconds())
                .param(request.returnUrl())
                .query((row, _) -> new IssuedToken(
                        row.getLong(1), token, linkCode, row.getTimestamp(2).toInstant()))
                .optional();
    }

    boolean deleteToken(long showId, long tokenId) {
        return jdbc.sql("delete from show_token where show_id = ? and id = ?")
                        .params(showId, tokenId)
                        .update()
                == 1;
    }

    Optional<CustomerPrincipal> findByToken(String token) {
        return findUnexpired("token_hash", sha256Hex(token));
    }

    Optional<CustomerPrincipal> findByLinkCode(String linkCode) {
        return findUnexpired("link_hash", sha256Hex(linkCode));
    }

    Optional<CustomerPrincipal> findById(long id) {
        return findUnexpired("id", id);
    }

    private Optional<CustomerPrincipal> findUnexpired(String column, Object value) {
        return jdbc.sql("select id as token_id, show_id, return_url from show_token where expires_at > now() and %s = ?"
                        .formatted(column))
                .param(value)
                .query(CustomerPrincipal.class)
                .optional();
    }
}
