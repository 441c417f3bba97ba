CREATE TABLE draws AS
SELECT i, below(18, u(i, 'app') ** 1.35) AS app, below(720, u(i, 'person')) AS person,
    DATE '2022-01-03' + below(1090, u(i, 'day') ** 0.8) AS granted,
    below(3, u(i, 'tier') ** 1.6) AS tier,
    pick(['active', 'active', 'active', 'active', 'active', 'active', 'suspended', 'revoked'], u(i, 'state')) AS state,
    least(granted + 20 + below(400, u(i, 'revoke')), DATE '2024-12-31') AS ended,
    u(i, 'used') > 0.06 + 0.2 * u(app, 'shelf') AS used,
    CASE WHEN state = 'revoked' THEN ended ELSE DATE '2024-12-31' END AS until,
    until - below(until - granted, u(i, 'login') ** 4) AS login
FROM range(3200) t(i) QUALIFY row_number() OVER (PARTITION BY app, person ORDER BY i) = 1;

COPY (
    SELECT 'LIC-' || (30000 + i) AS licenceId, 'app' || (100 + app) AS applicationId, 'E' || (4000 + person) AS employeeId,
        ['Standard', 'Professional', 'Enterprise'][tier + 1] AS edition, state AS licenceState,
        granted AS assignedOn, CASE WHEN used THEN login END AS lastLoginOn,
        CASE WHEN state = 'revoked' THEN ended END AS revokedOn,
        CASE WHEN state <> 'revoked' THEN DATE '2025-01-01' + below(365, u(i, 'renew')) END AS renewsOn,
        round((60 + 640 * u(app, 'price') ** 2) * (1 + 0.55 * tier) * (0.85 + 0.15 * u(i, 'deal')), 2) AS annualCostUsd,
        pick(['annual', 'monthly', 'multiYear'], u(i, 'billing') ** 2) AS billingCycle,
        (u(i, 'auto') < 0.45 + 0.4 * u(app, 'auto'))::INT AS autoRenew,
        pick(['Direct', 'Reseller', 'Cloud Marketplace', 'Corporate Card'], u(i, 'route') ** 1.6) AS purchaseRoute,
        CASE WHEN used AND login > DATE '2024-10-02' THEN 1 + below(140, u(i, 'sessions') ** 2) ELSE 0 END AS sessionsLast90d,
        CASE WHEN u(i, 'po') < 0.7 THEN 'PO' || (66000 + below(300, u(i, 'number'))) END AS poNumber,
        pick(['scim', 'csvImport', 'manual'], u(i, 'sync') ** 2) AS syncSource, TIMESTAMP '2025-01-01 02:15:00' AS syncedAt
    FROM draws ORDER BY i
) TO 'licences.csv';

COPY (
    SELECT 'app' || (100 + i) AS applicationId,
        ['Huddlr', 'DocNest', 'VaultKey', 'Pipewise', 'Sketchbay', 'CodeHarbor', 'Chartwell', 'MeetLoop', 'LedgerOne', 'ShieldPoint', 'Buildrun', 'Pixelforge',
            'QuoteJet', 'Querybird', 'Taskly', 'Spendr', 'Tracehound', 'Vectora'][i + 1] AS applicationName,
        ['Norvane', 'Norvane', 'Ironleaf', 'Cloudmere', 'Atelier Nine', 'Forkline', 'Datumo', 'Norvane', 'Tallis Systems', 'Ironleaf', 'Forkline', 'Atelier Nine',
            'Cloudmere', 'Datumo', 'Cloudmere', 'Tallis Systems', 'Forkline', 'Atelier Nine'][i + 1] AS publisher,
        ['Collaboration', 'Collaboration', 'Security', 'CRM', 'Design', 'Developer Tools', 'Analytics', 'Collaboration', 'Accounting', 'Security', 'Developer Tools', 'Design',
            'CRM', 'Analytics', 'Collaboration', 'Accounting', 'Developer Tools', 'Design'][i + 1] AS softwareCategory,
        CASE WHEN i % 5 = 3 THEN 'On-Premises' ELSE 'SaaS' END AS hostingModel,
        (i % 3 <> 1)::INT AS ssoEnabled, (i NOT IN (6, 14, 15, 17))::INT AS itApproved
    FROM range(18) t(i)
) TO 'applications.csv';

COPY (
    SELECT 'E' || (4000 + i) AS employeeId,
        ['Ada', 'Bram', 'Cleo', 'Dmitri', 'Efua', 'Finn', 'Greta', 'Hiro', 'Isla', 'Joao', 'Kemi', 'Lars', 'Mina', 'Nico', 'Oona', 'Pranav', 'Quinn', 'Rosa', 'Sami', 'Tess', 'Umar', 'Vera', 'Wes', 'Yara'][i % 24 + 1] || ' ' ||
        ['Abara', 'Berg', 'Costa', 'Doyle', 'Engel', 'Faro', 'Gould', 'Hsu', 'Ito', 'Jovic', 'Khan', 'Lund', 'Moss', 'Nagy', 'Okoro', 'Park', 'Quill', 'Rao', 'Silva', 'Toth',
            'Uribe', 'Vance', 'Wolfe', 'Xu', 'Young', 'Zeller', 'Amin', 'Blake', 'Crane', 'Dunn'][i // 24 + 1] AS displayName,
        pick(['Engineering', 'Sales', 'Customer Success', 'Marketing', 'Finance', 'Human Resources', 'Legal'], u(i, 'unit') ** 1.5) AS orgUnit,
        pick(['London', 'Austin', 'Berlin', 'Singapore', 'Toronto'], u(i, 'office') ** 1.3) AS officeLocation,
        pick(['Permanent', 'Contractor', 'Intern'], u(i, 'type') ** 3.5) AS workerType,
        CASE WHEN u(i, 'left') < 0.1 THEN 'Terminated' ELSE 'Employed' END AS hrStatus,
        DATE '2015-01-05' + below(2500, u(i, 'hired')) AS hiredOn
    FROM range(720) t(i)
) TO 'employees.csv';
