apiVersion: apps/v1
kind: Deployment
metadata:
  name: attendo
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8000" }
    spec:
      terminationGracePeriodSeconds: 75 # the sleep below, 60 s of draining, and 5 s to send
      enableServiceLinks: false # they would set ATTENDO_PORT to a URL
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: attendo
          image: attendo
          ports: [{ name: http, containerPort: 8000 }]
          envFrom: [{ secretRef: { name: attendo, optional: true } }]
          resources: # the CPU limit sets the number of workers
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "2", memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          lifecycle:
            preStop: # until the Service has stopped sending requests here
              exec: { command: [sleep, "5"] }
          startupProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
