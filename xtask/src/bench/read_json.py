"""Pulls the fields that `workdir sessions` reads out of transcripts, with DuckDB."""

import sys

import duckdb

QUERY = """
SELECT sessionId, cwd, min(timestamp), max(timestamp), count(*),
       count(DISTINCT block.id), max(block.name), max(block.input.file_path),
       max(block.input.path), max(block.input.command)
FROM (SELECT sessionId, cwd, timestamp, unnest(message.content) AS block
      FROM read_json(?, format = 'newline_delimited', ignore_errors = true, columns = {
          sessionId: 'VARCHAR', cwd: 'VARCHAR', timestamp: 'VARCHAR',
          message: 'STRUCT(content STRUCT(type VARCHAR, id VARCHAR, name VARCHAR,
              input STRUCT(file_path VARCHAR, path VARCHAR, command VARCHAR))[])'}))
WHERE block.type = 'tool_use'
GROUP BY ALL
"""

print(len(duckdb.execute(QUERY, [sys.argv[1]]).fetchall()))
