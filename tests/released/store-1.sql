-- What a user had stored under the first release. Never change it: add a file for a later release.
-- schema: m01_history m02_memories m03_layers m04_recall m20_already_loaded m20_instruction_files m30_code m31_wiki m40_contexts m50_copies m51_loadouts m52_usage m60_keeping m70_sharing m71_revision_files m80_skill_files m90_forgotten_by_key
INSERT INTO projects VALUES
(1, 'shop', '/nonexistent/dev/code/shop');
INSERT INTO places VALUES
(1, 1, 'birth', '2166003:1798192094100692400'),
(2, 1, 'git', '/nonexistent/dev/code/shop/.git'),
(3, 1, 'checkout', '/nonexistent/dev/code/shop');
INSERT INTO sessions VALUES
(1, 'claude-code', '342ce0b2-4c80-46b4-bbf0-c0823f060aa1', 1, '/nonexistent/dev/code/shop', 'main', '', 'Always use pnpm in this repo, never npm.', 1797932897.12, 1797932900.12, 1, 0),
(2, 'claude-code', '4c52e4f3-1d62-4acd-9891-a44ffe175183', 1, '/nonexistent/dev/code/shop', 'main', '', 'deploy the api to staging, build a1f', 1797414497.12, 1797414530.12, 1, 6),
(3, 'claude-code', 'b41043b1-3545-4697-a589-40d6c2027b96', 1, '/nonexistent/dev/code/shop', 'main', '', 'deploy the api to staging, build b2e', 1797500897.12, 1797500930.12, 1, 6),
(5, 'claude-code', '9dd50ed0-26ab-4286-a2f3-f8b699c70fa3', 1, '/nonexistent/dev/code/shop', 'main', '', 'From now on always write dates as ISO 8601, never in US order.', 1797846497.12, 1797846497.12, 1, 0),
(6, 'claude-code', '1a628605-eb0b-4db0-9002-9b5ba43e26a4', 1, '/nonexistent/dev/code/shop', 'main', '', 'why is checkout slow', 1790416097.12, 1790416100.12, 1, 1);
INSERT INTO turns VALUES
(1, 1, -5215787042710835784, 'human', 1797932897.12, 0, NULL, NULL, '4835cea6-cfac-4b65-8f5f-7eea18f99d97', '', '', 'Always use pnpm in this repo, never npm.', '', ''),
(2, 1, -5151952313828502750, 'agent', 1797932900.12, 0, NULL, NULL, 'c409cac4-76e7-48ba-a21c-c34878e3f18b', '', '', 'Understood.', '', ''),
(3, 2, -5042722305094840137, 'human', 1797414497.12, 0, NULL, NULL, '86c38667-b600-4645-b900-dbdac5b50ffe', '', '', 'deploy the api to staging, build a1f', '', ''),
(4, 2, -8271833791498332986, 'tool', 1797414500.12, 0, 'shell', 0, 'b09d504d-413d-4d35-91d3-eeb96cd9ed7e', 'Bash', '', 'git status && cat Dockerfile', '', ''),
(5, 2, -4964842470594947573, 'tool', 1797414506.12, 0, 'shell', 1, '006e88c1-09d0-41d1-b3ce-42eef5b5c174', 'Bash', '', 'docker build .', ' ', ''),
(6, 2, -2202820588228897142, 'tool', 1797414512.12, 0, 'shell', 0, '0f8b14bd-1d78-4654-be57-6f3167740c5f', 'Bash', '', 'docker build -t api:a1f .', '', ''),
(7, 2, 3428392851296036708, 'tool', 1797414518.12, 0, 'shell', 0, 'bdfe7458-3e04-44a9-bd73-2c67e8d68ec5', 'Bash', '', 'docker push api:a1f', '', ''),
(8, 2, 3714321845354424064, 'tool', 1797414524.12, 0, 'shell', 0, '0599d60c-b045-4ae5-9721-dfab81ec6ae9', 'Bash', '', './ops/roll.sh --tag=a1f', '', ''),
(9, 2, 6552028776480312388, 'tool', 1797414530.12, 0, 'shell', 0, 'a358facd-4740-486c-8144-88ef11dcbe7b', 'Bash', '', 'make smoke', '', ''),
(10, 3, -4986973065643170034, 'human', 1797500897.12, 0, NULL, NULL, '2e7dadac-167c-4315-8437-971725a9e965', '', '', 'deploy the api to staging, build b2e', '', ''),
(11, 3, -7304847148200572762, 'tool', 1797500900.12, 0, 'shell', 0, '11414ef6-e8e0-4e46-acd0-805937944195', 'Bash', '', 'git status && cat Dockerfile', '', ''),
(12, 3, 7739759201831266528, 'tool', 1797500906.12, 0, 'shell', 1, '7ec79eed-bff3-48f2-9ecb-094d65614420', 'Bash', '', 'docker build .', ' ', ''),
(13, 3, 3940225034968089737, 'tool', 1797500912.12, 0, 'shell', 0, '44471f77-42f4-41ca-b355-460e7cca94ad', 'Bash', '', 'docker build -t api:b2e .', '', ''),
(14, 3, 2014613005289653152, 'tool', 1797500918.12, 0, 'shell', 0, '1bda7142-cde6-49b4-ab7f-e6898e6341f5', 'Bash', '', 'docker push api:b2e', '', ''),
(15, 3, -8923003243406501049, 'tool', 1797500924.12, 0, 'shell', 0, '53067e05-8669-48d5-8385-819d7cbf48bd', 'Bash', '', './ops/roll.sh --tag=b2e', '', ''),
(16, 3, 8929671971206374479, 'tool', 1797500930.12, 0, 'shell', 0, '2c4092b2-8712-49fb-9d84-381cf095ec9f', 'Bash', '', 'make smoke', '', ''),
(19, 5, 4290388640955805274, 'human', 1797846497.12, 0, NULL, NULL, '585dc8ed-17b9-4ac7-bdb8-8c7511870ea9', '', '', 'From now on always write dates as ISO 8601, never in US order.', '', ''),
(20, 6, 4669808175986316875, 'human', 1790416097.12, 0, NULL, NULL, '0528ce5b-b0ba-4b24-b839-3ce207f80c51', '', '', 'why is checkout slow', '', ''),
(21, 6, 9015045834407902673, 'tool', 1790416100.12, 0, 'shell', 0, '2e4d6bf2-9292-478d-b096-a9cbb09d1d4b', 'Bash', '', 'cat profile.txt', '', '');
INSERT INTO erased_turns VALUES
(-4149308382242342621),
(979490425827786985);
INSERT INTO memories VALUES
(1, 1, 'said', 1797932897.12, 1.0, 0.0, 3, 'approved', 'project', 'convention', 'Use pnpm, never npm.', '', '', '', '', 'run npm', '', '', ''),
(3, 1, 'added', 1798192095.53, 1.0, 0.0, 1, 'approved', 'global', 'preference', 'Answer briefly, in Türkçe if asked.', '', '', '', '', '', '', '', ''),
(4, 1, 'added', 1798192095.68, 1.0, 0.0, 3, 'approved', 'project', 'fact', 'Amounts are whole cents.', 'Floats round.', '', 'Floats round.', '', '', '', '', 'Payments'),
(5, 1, 'added', 1798192095.79, 1.0, 0.0, 2, 'rejected', 'project', 'convention', 'Use tabs.', '', '', '', '', '', '', '', ''),
(6, 1, 'added', 1798192096.07, 1.0, 0.0, 2, 'archived', 'project', 'fact', 'Deploy on Mondays.', '', '', '', '', 'run * deploy|deploy:*|deploy-*|*deploy*.sh; run kubectl|terraform apply; run helm upgrade|install; run vercel --prod', '', '', ''),
(7, 1, 'added', 1798192096.18, 1.0, 0.0, 1, 'approved', 'project', 'fact', 'The staging password is in the vault.', '', '', '', '', '', '', '', ''),
(8, 1, 'imported', 1798192097.6, 1.0, 0.0, 2, 'approved', 'project', 'fact', 'Review every migration.', '', '', '', '', 'run * migrate|*:migrate|migrate:*|migrate-*|*-migrate|*migrate.*|migration:run; run alembic upgrade|downgrade; run prisma|supabase db push', '', '', ''),
(9, 1, 'imported', 1798192097.6, 1.0, 0.0, 1, 'pending', 'project', 'fact', 'Squash before merging.', '', '', '', '', 'run git merge; run gh pr merge', '', '', ''),
(10, 1, 'imported', 1798192097.76, 1.0, 0.0, 1, 'pending', 'project', 'convention', 'Name branches after tickets.', '', '', '', '', '', '', '', '');
INSERT INTO evidence VALUES
(1, 1, 'Always use pnpm in this repo, never npm.');
INSERT INTO changes VALUES
(1, 1798192095.32, 'Forgot', 0),
(2, 1798192095.4, 'Forgot', 0),
(3, 1798192095.47, 'Approved', 1),
(4, 1798192095.49, 'Edited', 1),
(5, 1798192095.5, 'Approved a Skill', 1),
(6, 1798192095.52, 'Edited a Skill', 1),
(7, 1798192095.53, 'Added', 1),
(8, 1798192095.68, 'Added', 1),
(9, 1798192095.78, 'Edited', 1),
(10, 1798192095.79, 'Added', 1),
(11, 1798192096.06, 'Rejected', 1),
(12, 1798192096.07, 'Added', 1),
(13, 1798192096.17, 'Archived', 1),
(14, 1798192096.18, 'Added', 1),
(15, 1798192096.28, 'Adopted', 1),
(16, 1798192096.28, 'Read a Skill', 0),
(17, 1798192096.86, 'Synced core', 0),
(18, 1798192096.88, 'Shared', 1),
(19, 1798192096.89, 'Shared', 1),
(20, 1798192097.59, 'Synced core', 0),
(21, 1798192097.7, 'Approved a page', 1),
(22, 1798192097.75, 'Approved', 1),
(23, 1798192097.76, 'Imported', 1),
(24, 1798192097.78, 'Made a loadout', 1),
(25, 1798192097.79, 'Bound a loadout', 1),
(26, 1798192097.83, 'Moved', 1),
(27, 1798192097.83, 'Edited a scenario', 1),
(28, 1798192097.83, 'Tracked a name', 1),
(29, 1798192097.83, 'Edited a dossier', 1),
(30, 1798192097.83, 'Edited a resume card', 1),
(31, 1798192097.83, 'Changed a pack', 1),
(32, 1798192097.83, 'Approved', 1),
(33, 1798192097.9, 'Edited', 1);
INSERT INTO overwritten VALUES
(24, 'loadouts', 'budget', 1, 0),
(24, 'loadouts', 'kept', 1, 0),
(25, 'bindings', 'loadout_id', 1, NULL),
(25, 'bindings', 'loadout_id', 2, NULL);
INSERT INTO versions VALUES
(1, 1, NULL, 1798192094.89, 'pending', 'project', 'convention', 'Always use pnpm in this repo, never npm.', '', '', '', 'run npm'),
(1, 2, 3, 1798192095.48, 'approved', 'project', 'convention', 'Always use pnpm in this repo, never npm.', '', '', '', 'run npm'),
(1, 3, 4, 1798192095.49, 'approved', 'project', 'convention', 'Use pnpm, never npm.', '', '', '', 'run npm'),
(3, 1, 7, 1798192095.54, 'approved', 'global', 'preference', 'Answer briefly, in Türkçe if asked.', '', '', '', ''),
(4, 1, 8, 1798192095.68, 'approved', 'project', 'fact', 'Amounts are integer cents.', '', '', '', ''),
(4, 2, 9, 1798192095.78, 'approved', 'project', 'fact', 'Amounts are integer cents.', '', 'Floats round.', '', ''),
(5, 1, 10, 1798192095.8, 'approved', 'project', 'convention', 'Use tabs.', '', '', '', ''),
(5, 2, 11, 1798192096.06, 'rejected', 'project', 'convention', 'Use tabs.', '', '', '', ''),
(6, 1, 12, 1798192096.07, 'approved', 'project', 'fact', 'Deploy on Mondays.', '', '', '', 'run * deploy|deploy:*|deploy-*|*deploy*.sh; run kubectl|terraform apply; run helm upgrade|install; run vercel --prod'),
(6, 2, 13, 1798192096.17, 'archived', 'project', 'fact', 'Deploy on Mondays.', '', '', '', 'run * deploy|deploy:*|deploy-*|*deploy*.sh; run kubectl|terraform apply; run helm upgrade|install; run vercel --prod'),
(7, 1, 14, 1798192096.18, 'approved', 'project', 'fact', 'The staging password is in the vault.', '', '', '', ''),
(8, 1, 20, 1798192097.6, 'pending', 'project', 'fact', 'Review every migration.', '', '', '', 'run * migrate|*:migrate|migrate:*|migrate-*|*-migrate|*migrate.*|migration:run; run alembic upgrade|downgrade; run prisma|supabase db push'),
(9, 1, 20, 1798192097.6, 'pending', 'project', 'fact', 'Squash before merging.', '', '', '', 'run git merge; run gh pr merge'),
(8, 2, 22, 1798192097.75, 'approved', 'project', 'fact', 'Review every migration.', '', '', '', 'run * migrate|*:migrate|migrate:*|migrate-*|*-migrate|*migrate.*|migration:run; run alembic upgrade|downgrade; run prisma|supabase db push'),
(10, 1, 23, 1798192097.76, 'pending', 'project', 'convention', 'Name branches after tickets.', '', '', '', ''),
(4, 3, 33, 1798192097.9, 'approved', 'project', 'fact', 'Amounts are whole cents.', '', 'Floats round.', '', '');
INSERT INTO steps VALUES
(1, 12, 3, 10, 1797500906.12, 'docker build .', 'docker build', 'work', 1),
(2, 13, 3, 10, 1797500912.12, 'docker build -t api:b2e .', 'docker build', 'work', 0),
(3, 14, 3, 10, 1797500918.12, 'docker push api:b2e', 'docker push', 'work', 0),
(4, 15, 3, 10, 1797500924.12, './ops/roll.sh --tag=b2e', 'roll.sh', 'work', 0),
(5, 16, 3, 10, 1797500930.12, 'make smoke', 'make smoke', 'work', 0),
(6, 5, 2, 3, 1797414506.12, 'docker build .', 'docker build', 'work', 1),
(7, 6, 2, 3, 1797414512.12, 'docker build -t api:a1f .', 'docker build', 'work', 0),
(8, 7, 2, 3, 1797414518.12, 'docker push api:a1f', 'docker push', 'work', 0),
(9, 8, 2, 3, 1797414524.12, './ops/roll.sh --tag=a1f', 'roll.sh', 'work', 0),
(10, 9, 2, 3, 1797414530.12, 'make smoke', 'make smoke', 'work', 0);
INSERT INTO edits VALUES
(1, 1, 'scenario_note', 'Payments', 'Mind the rounding.'),
(2, 1, 'dossier_kind', 'Stripe', 'service'),
(3, 1, 'dossier_note', 'Stripe', 'It pays late.'),
(4, 1, 'resume_note', 'main', 'The lock file is next.'),
(5, 1, 'pack_item', 'memory:4', 'pinned');
INSERT INTO skills VALUES
(1, 1, 'approved', 2, NULL, ''),
(2, 1, 'approved', 1, NULL, '');
INSERT INTO skill_versions VALUES
(1, 1, 1798192095.15, 0, '{"name":"deploy-api-staging","when":"Use for requests like “deploy the api to staging, build b2e” or “deploy the api to staging, build a1f”.","when_not":"Not in other projects, and not unless asked: `docker push` has effects beyond the work tree.","steps":["docker build -t api:<tag> .","docker push api:<tag>","./ops/roll.sh --tag=<tag>","make smoke"],"validation":"`make smoke` passes.","pitfalls":["`docker build .` failed; `docker build -t api:b2e .` worked.","`docker build .` failed; `docker build -t api:a1f .` worked."],"resources":["ops/roll.sh"],"signatures":["docker build","docker push","roll.sh","make smoke"]}'),
(1, 2, 1798192095.52, 1, '{"name":"deploy-api-staging","when":"Use for requests like “deploy the api to staging, build b2e” or “deploy the api to staging, build a1f”.","when_not":"Not in other projects, and not unless asked: `docker push` has effects beyond the work tree.","steps":["docker build -t api:<tag> .","docker push api:<tag>","./ops/roll.sh --tag=<tag>","make smoke","make announce"],"validation":"`make smoke` passes.","pitfalls":["`docker build .` failed; `docker build -t api:b2e .` worked.","`docker build .` failed; `docker build -t api:a1f .` worked."],"resources":["ops/roll.sh"],"signatures":["docker build","docker push","roll.sh","make smoke"]}'),
(2, 1, 1798192096.28, 0, '{"name":"release","when":"Cuts a release.","when_not":"","steps":["Run `cut.sh`."],"validation":"","pitfalls":[],"resources":["cut.sh"],"signatures":[]}');
INSERT INTO skill_evidence VALUES
(1, 6),
(1, 7),
(1, 8),
(1, 9),
(1, 13),
(1, 14),
(1, 15),
(1, 16);
INSERT INTO deliveries VALUES
(1, 1798192097.82, 'claude-code', '', 1, 'export', 'memory:3', 'exported to CLAUDE.md'),
(2, 1798192097.82, 'claude-code', '', 1, 'export', 'memory:1', 'exported to CLAUDE.md'),
(3, 1798192097.83, 'codex', 'one', 1, 'prompt', 'memory:4', 'shares a word');
INSERT INTO kept_exports VALUES
('/nonexistent/dev/code/shop/CLAUDE.md', '/nonexistent/dev/code/shop', 'claude', 60, '', 0);
INSERT INTO file_evidence VALUES
(NULL, 2, '/nonexistent/dev/.claude/skills/release/SKILL.md', 1, 'Cuts a release.');
INSERT INTO wikis VALUES
(1, '/nonexistent/dev/code/shop', -5417351545292659556);
INSERT INTO wiki_folders VALUES
(1, '/nonexistent/dev/memtui/shared-pages/1');
INSERT INTO wiki_pages VALUES
(1, 1, 'README.md', 'Shop', 'markdown', '3:29:1798192096284329728:1798192096284329728', '', 1, '# Shop' || char(10) || '' || char(10) || 'Refunds take a week.' || char(10) || '', 1),
(2, 1, '/nonexistent/dev/memtui/shared-pages/1/from-lead/on-call.md', 'On call', 'markdown', '3:41:1798192097701877087:1798192097701877087', '', 0, '# On call' || char(10) || '' || char(10) || 'Page the platform desk first.' || char(10) || '', 1);
INSERT INTO wiki_sections VALUES
(1, 1, 1, 'Shop', 1, '["shop"]', 'Shop', 'Refunds take a week.', ''),
(2, 2, 1, 'On call', 1, '["oncall"]', 'On call', 'Page the platform desk first.', '');
INSERT INTO copies VALUES
('/nonexistent/dev/code/shop/CLAUDE.md', 'export', 1798192097.81);
INSERT INTO loadouts VALUES
(1, 'money', 500, 1);
INSERT INTO loadout_assets VALUES
(1, 1, 'facts', 5),
(2, 1, 'skill:2', 5);
INSERT INTO bindings VALUES
(1, 'agent:codex', 1),
(2, 'role:reviewer', 1);
INSERT INTO cold_turns VALUES
(20),
(21);
INSERT INTO forgotten_sessions VALUES
(3161420780308511017);
INSERT INTO kept_unused VALUES
(4, 1798192097.83);
INSERT INTO teams VALUES
(1, 'core', '/nonexistent/team.git', 'dev', 'member', 1798192097.68, '[]');
INSERT INTO team_members VALUES
(1, 'dev', 'age17sfustsecn0xjq485p7sj094s0vkxsxtkv5990r326gln5knfa0q6hzcxm', 'age17sfustsecn0xjq485p7sj094s0vkxsxtkv5990r326gln5knfa0q6hzcxm', ''),
(1, 'lead', 'age1kcyfu9gctg36ueqwna9pu2vq4nsjjv3wucartjpdwq07z9fa446sfl3esx', 'age1kcyfu9gctg36ueqwna9pu2vq4nsjjv3wucartjpdwq07z9fa446sfl3esx', '');
INSERT INTO shared_items VALUES
(1, '1c2b75023edda440', 1, 1, '', 'team', '[]', '', '45369efe0ef4615f55a54b9896540a16', '45369efe0ef4615f55a54b9896540a16'),
(2, '0872f684fedd6e46', 1, 1, '', 'team', '[]', '', 'c10f03bac4c57247faf1935d3e1c56ea', 'c10f03bac4c57247faf1935d3e1c56ea'),
(3, 'f03140a20b8afb7f', 1, 1, '', 'restricted', '["lead"]', '', 'fc74c7c06de1a66facee8e199a25c3aa', '5658725d00f4f913eb147698ea9bb5e4'),
(4, '3923208cc79be8b8', 1, 1, 'lead', 'team', '[]', '', '', ''),
(5, '5be07cffdfbdff67', 1, 1, 'lead', 'team', '[]', '', '', ''),
(6, 'da4d033079cbc12f', 1, 1, 'lead', 'team', '[]', '', '', ''),
(7, '7cf2f3af6422dd61134dd250ed4d86a5', NULL, 1, '', 'private', '[]', '', '', '');
INSERT INTO shared_pages VALUES
(1, 1, 'README.md', ''),
(2, 1, 'on-call.md', '# On call' || char(10) || '' || char(10) || 'Page the platform desk first.');
INSERT INTO revisions VALUES
(1, 1, 1, NULL, NULL, 0, 'approved', 0, 'dev', '', '{"dev": 1}', 'c6afc5bdbbec033ae67e37bbea9a564c', 'c6afc5bdbbec033ae67e37bbea9a564c', '[]', 0, '{}'),
(2, 2, NULL, NULL, 1, 0, 'approved', 0, 'dev', '', '{"dev": 1}', '9e7833562a532d89a5d0a89b0a0c8f45', '9e7833562a532d89a5d0a89b0a0c8f45', '[]', 0, '{}'),
(3, 3, 7, NULL, NULL, 0, 'approved', 0, 'dev', '', '{"dev": 1}', '4eb459a56a927dfcafc1e7e2893d9f87', '4eb459a56a927dfcafc1e7e2893d9f87', '[]', 0, '{}'),
(4, 4, NULL, NULL, 2, 0, 'approved', 0, 'lead', 'lead in the team core', '{"lead": 1}', '54c4d7cb8f9792720866638db59b824f', '54c4d7cb8f9792720866638db59b824f', '[]', 0, '{}'),
(5, 5, 8, NULL, NULL, 0, 'pending', 0, 'lead', 'lead in the team core', '{"lead": 1}', '01c213fc032c7e8d54cd144eaaf1439b', '01c213fc032c7e8d54cd144eaaf1439b', '[]', 0, '{}'),
(6, 6, 9, NULL, NULL, 0, 'pending', 0, 'lead', 'lead in the team core', '{"lead": 1}', 'cf899bb1e9091a4fcdcaceb1fcd5ed59', 'cf899bb1e9091a4fcdcaceb1fcd5ed59', '[]', 0, '{}'),
(7, 7, 10, NULL, NULL, 0, 'pending', 0, '', 'the pack rules.mempack', '{"": 1}', '7cf2f3af6422dd61134dd250ed4d86a5', '7cf2f3af6422dd61134dd250ed4d86a5', '["ticket first"]', 0, '{}');
INSERT INTO skill_files VALUES
(2, 1, 'cut.sh', 'make dist' || char(10) || '');
INSERT INTO forgotten_spans VALUES
(4290388640955805274, 0, 61),
(4290388640955805274, 0, 62),
(4290388640955805274, 12, 49);
INSERT INTO turns_fts (turns_fts) VALUES ('rebuild');
